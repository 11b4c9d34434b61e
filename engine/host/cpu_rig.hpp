#pragma once

#include "engine/host/cpu_kernels.hpp"
#include "engine/host/rig.hpp"

namespace wf {

using FindCpuKernel = CpuKernel (*)(const Case&);

/// An input in `host` memory. Throws Skipped if it does not fit.
std::unique_ptr<Rig> open_cpu_rig(const InputSpec& input, FindCpuKernel find = cpu_kernel);

}  // namespace wf
