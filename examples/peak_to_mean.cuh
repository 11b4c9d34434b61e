// An operator for `warpfold run --operator`: the greatest element divided by the mean.
// warpfold::reduce<PeakToMean> takes the same struct.
#pragma once

#include <warpfold/operations.cuh>

struct PeakToMean {
  using Element = float;
  struct Value {
    float peak;
    float sum;
  };
  using Result = float;

  static __device__ Value identity() { return {-INFINITY, 0}; }
  static __device__ Value load(float x, size_t /*index*/) { return {x, x}; }
  static __device__ Value combine(Value a, Value b) {
    return {fmaxf(a.peak, b.peak), a.sum + b.sum};
  }
  static __device__ float finalize(Value all, size_t n) {
    return all.peak / (all.sum / static_cast<float>(n));
  }
};
