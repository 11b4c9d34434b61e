// What a launch takes from the GPU.
#pragma once

#include <functional>
#include <optional>

#include "engine/core/measurement.hpp"
#include "engine/gpu/cuda.hpp"

namespace wf {

/// Of one SM of the current GPU; 0 if a block of that size cannot be launched.
uint64_t resident_blocks(const void* function, uint64_t block, uint64_t dynamic_shared_bytes);

/// Its grid and its number of launches are left for the caller.
ResourceUsage usage_of(const void* function, uint64_t block, uint64_t dynamic_shared_bytes);

/// Of the launch with the most threads among those that `call` puts on the stream it is given. They
/// are captured in a graph, and do not run. Empty if there are none, or they cannot be captured.
std::optional<ResourceUsage> captured_usage(const std::function<cudaError_t(cudaStream_t)>& call);

}  // namespace wf
