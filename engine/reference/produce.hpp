#pragma once

#include <span>

#include "engine/reference/generator.hpp"
#include "engine/reference/reference.hpp"

namespace wf {

/// Takes the bytes that belong this far into the input.
using Deliver = std::function<void(uint64_t offset_bytes, std::span<const std::byte> bytes)>;

/// Makes an input on all cores, one `staging` at a time, and returns its right answer. `staging`
/// must be aligned for the elements and hold at least one.
Expected produce(const InputSpec& input, const Generator& generator, std::span<std::byte> staging,
                 const Deliver& deliver);

}  // namespace wf
