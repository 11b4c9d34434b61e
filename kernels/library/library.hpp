// The kernels that nvcc builds, behind one signature that needs no CUDA compiler to call.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <cuda_runtime_api.h>

namespace wf {

struct LibraryChoice {
  std::string_view kernel;
  std::string_view op;    // as kernels/dispatch.hpp names it, or "histogram" or "sort"
  std::string_view type;  // likewise
  uint64_t n = 0;
  bool whole = true;  // else rows or segments
};

struct LibraryCall {
  void* input = nullptr;
  uint64_t n = 0;
  // For rows, `width` elements each; for segments, their offsets on the GPU.
  uint64_t outputs = 1;
  uint64_t width = 0;
  bool segmented = false;
  const int64_t* offsets = nullptr;
  void* result = nullptr;   // laid out as engine/core/accumulator.hpp says
  void* scratch = nullptr;  // as with CUB: while this is null, a call only sets scratch_bytes
  size_t scratch_bytes = 0;
  cudaStream_t stream = nullptr;
};

struct LibraryKernel {
  cudaError_t (*run)(LibraryCall&) = nullptr;  // null if this version of the library lacks it
  /// It waits for its own work and finds its own scratch, and a single `result` is on the host.
  bool blocks = false;
  /// Its scratch must be zero before the first call, and left alone between calls.
  bool keeps_zeroed_scratch = false;
  /// A histogram's bins are 32 bits wide.
  bool narrow_bins = false;
};

LibraryKernel library_kernel(const LibraryChoice& choice);

// Its parts, a file each.
LibraryKernel cub_kernel(const LibraryChoice& choice);
LibraryKernel thrust_kernel(const LibraryChoice& choice);
LibraryKernel tuned_kernel(const LibraryChoice& choice);

/// True in a build made with no GPU, where library_kernel gives none.
bool libraries_left_out();

std::string cub_version();

}  // namespace wf
