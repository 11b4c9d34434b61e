#pragma once

#include "engine/compiler/compiler.hpp"

namespace wf {

/// Asks for a cubin for that GPU. If NVRTC does not know the GPU, it asks for PTX for the nearest
/// older one, which the driver compiles.
CompileRequest for_gpu(CompileRequest request, uint64_t compute_capability);

/// Throws a CompileError that lists NVRTC's architectures, if this is not one of them.
void require_architecture(uint64_t compute_capability);

}  // namespace wf
