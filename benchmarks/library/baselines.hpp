// CUB's calls, in a file of their own because they are slow to compile.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cuda_runtime_api.h>

namespace wf::benchmark {

struct Baselines {
  static constexpr size_t scratch_bytes = 16 << 20;
  static int version();  // 300500 for 3.5.0
  /// Whether this CUB has rows() and atomic_sum().
  static bool is_recent();

  cudaError_t sum(const float* in, size_t n, float* out) const;
  cudaError_t sum(const double* in, size_t n, double* out) const;
  cudaError_t atomic_sum(const float* in, size_t n, float* out) const;
  cudaError_t argmin(const float* in, size_t n, float* least, int64_t* index) const;
  cudaError_t rows(const float* in, size_t rows, size_t width, float* out) const;

  void* scratch;
  cudaStream_t stream;
};

}  // namespace wf::benchmark
