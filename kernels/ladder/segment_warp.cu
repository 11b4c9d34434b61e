#include "common/shapes.cuh"

// Lane 0 gets the result of the warp.
template <class Op, class T>
__device__ T warp_reduce(T value) {
#pragma unroll 1
  for (int d = warpSize / 2; d > 0; d /= 2) {
    value = Op::combine(value, __shfl_down_sync(all_lanes, value, d));
  }
  return value;
}

// A warp walks along one segment. Segment s is elements offsets[s] to offsets[s + 1] - 1.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, const size_t* offsets, ResultOf<Op>* out, size_t segments) {
  const size_t s = (blockIdx.x * size_t{Block} + threadIdx.x) / 32;
  const unsigned lane = threadIdx.x % 32;
  if (s >= segments) {
    return;
  }
  const size_t start = offsets[s];
  const size_t stop = offsets[s + 1];

  auto value = Op::identity();
  for (size_t i = start + lane; i < stop; i += 32) {
    value = Op::combine(value, Op::load(in[i], i - start));
  }
  value = warp_reduce<Op>(value);
  if (lane == 0) {
    out[s] = result_of<Op>(value, stop - start);
  }
}
