#pragma once

#include "engine/gpu/gpu.hpp"
#include "engine/gpu/placement.hpp"

namespace wf {

/// Shared by the kernels of one input, so that only the largest need counts.
class SharedScratch {
 public:
  /// Throws Skipped, and keeps what it had, if the GPU has no room.
  void reserve(uint64_t bytes);
  std::byte* get() const { return memory_.get(); }

 private:
  DeviceBytes memory_;
  uint64_t bytes_ = 0;
};

std::unique_ptr<PreparedKernel> prepare_gpu_kernel(const Case& point,
                                                   std::unique_ptr<GpuKernel> kernel, Gpu& gpu,
                                                   Placement& placement, SharedScratch& scratch);

}  // namespace wf
