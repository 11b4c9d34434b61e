#pragma once

#include "engine/backend/backend.hpp"
#include "engine/compiler/launchable.hpp"

namespace wf {

class Gpu;

/// For a case whose kernel is compiled on demand.
using LaunchableOf = std::function<Launchable(const Case&)>;
Launchable catalogue_launchable(const Case& point);

/// For cases of GPU kernels that all have the same input. Throws Skipped if it does not fit.
std::unique_ptr<Backend> open_gpu_backend(Gpu& gpu, std::span<const Case> cases,
                                          const LaunchableOf& launchable_of = catalogue_launchable);

}  // namespace wf
