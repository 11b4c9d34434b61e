#pragma once

#include "engine/backend/backend.hpp"
#include "engine/gpu/gpu_kernel.hpp"

namespace wf {

/// The stream must be the legacy default one, and the kernel must outlive what is returned.
std::unique_ptr<GpuKernel> bind_external(const Case& point, ExternalKernel& kernel,
                                         const Stream& stream);

}  // namespace wf
