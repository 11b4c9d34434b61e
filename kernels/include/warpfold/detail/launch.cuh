// Launching a kernel as plan.hpp says.
#pragma once

#include <cuda_runtime.h>
#include <warpfold/detail/mailbox.cuh>
#include <warpfold/detail/plan.hpp>

namespace warpfold::detail {

template <class T>
bool is_usable(const T* address, size_t alignment = alignof(T)) {
  return address != nullptr && reinterpret_cast<uintptr_t>(address) % alignment == 0;
}

/// The pointers of one call, and its stream.
template <class Element, class Result>
struct Call {
  const Element* in;
  const Element* second;  // the same as `in` if there is one input
  const int64_t* offsets;
  Result* out;
  void* workspace;
  cudaStream_t stream;

  bool is_valid(size_t elements) const {
    return (elements == 0 || (is_usable(in, sizeof *in) && is_usable(second, sizeof *in))) &&
           is_usable(out) && is_usable(workspace, alignof(Word)) && elements <= max_elements;
  }

  /// `planner` makes a Plan from a Gpu. A kernel of one input ignores the last argument.
  template <class Function, class Planner>
  cudaError_t launch(Function* kernel, Tuning tuning, size_t n, bool one_block, Planner planner) {
    Gpu gpu;
    if (const cudaError_t status = one_block ? cudaSuccess : describe(kernel, tuning, gpu)) {
      return status;
    }
    Plan plan = planner(gpu);
    if (plan.blocks > INT32_MAX) {
      return cudaErrorInvalidValue;
    }
    void* arguments[12] = {&in, &n, &out, &workspace, &offsets};
    void** next = arguments + (offsets != nullptr ? 5 : 4);
    for (size_t k = 0; k < plan.parameter_count; ++k) {
      *next++ = &plan.parameters[k];
    }
    *next = &second;
    return cudaLaunchKernel(kernel, static_cast<unsigned>(plan.blocks),
                            static_cast<unsigned>(plan.threads), arguments, 0, stream);
  }

  template <class Function>
  static cudaError_t describe(Function* kernel, Tuning tuning, Gpu& gpu) {
    int device = 0;
    int multiprocessors = 0;
    int fitting = 0;
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess) {
      status = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    }
    if (status == cudaSuccess) {
      status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, kernel, tuning.block, 0);
    }
    gpu.multiprocessors = static_cast<size_t>(multiprocessors);
    gpu.resident_blocks = gpu.multiprocessors * static_cast<size_t>(std::max(fitting, 1));
    return status;
  }
};

/// For a kernel that reads one whole array and is no fold.
template <class Element, class Result>
cudaError_t launch(void (*kernel)(const Element*, size_t, Result*, Word*), Tuning tuning,
                   const Element* in, size_t n, Result* out, void* workspace, cudaStream_t stream) {
  Call<Element, Result> call{in, in, nullptr, out, workspace, stream};
  if (!call.is_valid(n)) {
    return cudaErrorInvalidValue;
  }
  return call.launch(kernel, tuning, n, fits_one_block(tuning, n * sizeof(Element)),
                     [&](Gpu gpu) { return plan_array(tuning, n, sizeof(Element), gpu); });
}

}  // namespace warpfold::detail
