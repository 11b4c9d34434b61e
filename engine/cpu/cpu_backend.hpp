#pragma once

#include "engine/backend/backend.hpp"
#include "engine/cpu/cpu_kernels.hpp"

namespace wf {

using FindCpuKernel = CpuKernel (*)(const Case&);

/// An input in `host` memory. Throws Skipped if it does not fit.
std::unique_ptr<Backend> open_cpu_backend(const InputSpec& input, FindCpuKernel find = cpu_kernel);

}  // namespace wf
