#pragma once

#include "engine/backend/backend.hpp"
#include "engine/compiler/launchable.hpp"
#include "engine/core/machine.hpp"

namespace wf {

class Gpu;

/// For a case whose kernel is compiled on demand.
using LaunchableOf = std::function<Launchable(const Case&)>;
Launchable catalogue_launchable(const Case& point);

/// For cases of GPU kernels that all have the same input. Throws Skipped if it does not fit.
std::unique_ptr<Backend> open_gpu_backend(Gpu& gpu, std::span<const Case> cases,
                                          const LaunchableOf& launchable_of = catalogue_launchable);

/// The GPUs and the CUDA versions, or why there is no GPU. Leaves the CPU's part empty.
EngineInfo probe_cuda();

/// In plain words, from what cudaGetDeviceCount returned and the CUDA versions (as 13000) of the
/// driver, 0 if there is none, and of the runtime.
std::string explain_no_gpu(int status, int driver_version, int runtime_version);

}  // namespace wf
