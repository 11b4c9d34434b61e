#pragma once

#include "engine/core/machine.hpp"

namespace wf {

/// The GPUs and the CUDA versions, or why there is no GPU. Leaves the CPU's part empty.
EngineInfo probe_cuda();

/// In plain words, from what cudaGetDeviceCount returned and the CUDA versions (as 13000) of the
/// driver, 0 if there is none, and of the runtime.
std::string explain_no_gpu(int status, int driver_version, int runtime_version);

}  // namespace wf
