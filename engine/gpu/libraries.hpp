#pragma once

#include "engine/gpu/gpu_kernel.hpp"

namespace wf {

/// For a case of CUB, Thrust or the tuned library.
std::unique_ptr<GpuKernel> bind_library(const Case& point, const Stream& stream);

}  // namespace wf
