#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>

#include "benchmarks/library/baselines.hpp"

#define RECENT_CUB (CUB_VERSION >= 300200)
#if RECENT_CUB
#include <cub/device/device_segmented_reduce.cuh>

#include "kernels/library/cub_atomic.cuh"
#endif

namespace wf::benchmark {

int Baselines::version() {
  return CUB_VERSION;
}

bool Baselines::is_recent() {
  return RECENT_CUB;
}

cudaError_t Baselines::sum(const float* in, size_t n, float* out) const {
  size_t bytes = scratch_bytes;
  return cub::DeviceReduce::Sum(scratch, bytes, in, out, static_cast<int64_t>(n), stream);
}

cudaError_t Baselines::sum(const double* in, size_t n, double* out) const {
  size_t bytes = scratch_bytes;
  return cub::DeviceReduce::Sum(scratch, bytes, in, out, static_cast<int64_t>(n), stream);
}

cudaError_t Baselines::argmin(const float* in, size_t n, float* least, int64_t* index) const {
  size_t bytes = scratch_bytes;
  return cub::DeviceReduce::ArgMin(scratch, bytes, in, least, index, static_cast<int64_t>(n),
                                   stream);
}

#if RECENT_CUB
cudaError_t Baselines::atomic_sum(const float* in, size_t n, float* out) const {
  LibraryCall call{.input = const_cast<float*>(in),
                   .n = n,
                   .result = out,
                   .scratch = scratch,
                   .scratch_bytes = scratch_bytes,
                   .stream = stream};
  return cub_atomic<warpfold::Sum<float>>(call);
}

cudaError_t Baselines::rows(const float* in, size_t rows, size_t width, float* out) const {
  size_t bytes = scratch_bytes;
  return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, static_cast<int64_t>(rows),
                                         static_cast<int>(width), stream);
}
#else
cudaError_t Baselines::atomic_sum(const float*, size_t, float*) const {
  return cudaErrorNotSupported;
}

cudaError_t Baselines::rows(const float*, size_t, size_t, float*) const {
  return cudaErrorNotSupported;
}
#endif

}  // namespace wf::benchmark
