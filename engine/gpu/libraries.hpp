#pragma once

#include "engine/gpu/gpu_kernel.hpp"
#include "kernels/library/library.hpp"

namespace wf {

/// It refers to the case.
LibraryChoice library_choice(const Case& point);

/// For a case of CUB, Thrust or the tuned library.
std::unique_ptr<GpuKernel> bind_library(const Case& point, const Stream& stream);

/// The kernel `streamed`, which reads its input from pageable host memory itself.
std::unique_ptr<GpuKernel> bind_streamed(const Case& point, int device);

}  // namespace wf
