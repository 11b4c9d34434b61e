// The identity of an operation as bytes, for padding and for the start of an atomic result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/core/case.hpp"

namespace wf {

std::vector<std::byte> identity_elements(const InputSpec& input, uint64_t count);
std::vector<std::byte> identity_accumulators(const InputSpec& input, uint64_t count);

}  // namespace wf
