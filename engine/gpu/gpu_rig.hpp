#pragma once

#include "engine/host/rig.hpp"

namespace wf {

class Gpu;

/// For cases of GPU kernels that all have the same input. Throws Skipped if it does not fit.
std::unique_ptr<Rig> open_gpu_rig(Gpu& gpu, std::span<const Case> cases);

}  // namespace wf
