#pragma once

#include "engine/gpu/gpu_kernel.hpp"

namespace wf {

/// The kernel `streamed`, which reads its input from pageable host memory itself.
std::unique_ptr<GpuKernel> bind_streamed(const Case& point, int device);

}  // namespace wf
