// The kernels that nvcc builds, behind one signature that needs no CUDA compiler to call.
#pragma once

#include <string>

#include <cuda_runtime_api.h>

#include "engine/core/case.hpp"

namespace wf {

struct LibraryCall {
  void* input = nullptr;
  uint64_t n = 0;
  void* result = nullptr;   // laid out as engine/core/accumulator.hpp says
  void* scratch = nullptr;  // as with CUB: while this is null, a call only sets scratch_bytes
  size_t scratch_bytes = 0;
  cudaStream_t stream = nullptr;
};

struct LibraryKernel {
  cudaError_t (*run)(LibraryCall&) = nullptr;  // null if this version of the library lacks it
  /// It waits for its own work and finds its own scratch, and `result` is on the host.
  bool blocks = false;
  /// Its scratch must be zero before the first call, and left alone between calls.
  bool keeps_zeroed_scratch = false;
  /// A histogram's bins are 32 bits wide.
  bool narrow_bins = false;
  /// The program was built on a machine with no GPU.
  bool left_out = false;
};

LibraryKernel cub_kernel(const Case& point);
LibraryKernel thrust_kernel(const Case& point);
LibraryKernel tuned_kernel(const Case& point);

std::string cub_version();

}  // namespace wf
