#include "engine/backend/backend.hpp"

#include <cstdlib>

#include "engine/core/accumulator.hpp"

namespace wf {
namespace {

uint64_t poison_bytes() {
  // To compute-sanitizer the poison is part of the input, and so hides a stray read from it.
  static const bool wanted = std::getenv("WARPFOLD_NO_POISON") == nullptr;
  // As much as the largest block reads in one round of four 16-byte loads.
  return wanted ? 1024 * 4 * 16 : 0;
}

}  // namespace

InputLayout::InputLayout(const InputSpec& input)
    : first_byte(poison_bytes() + input.offset * size_of(input.type)),
      end_byte(first_byte + input.bytes()),
      poison_end(end_byte + poison_bytes()),
      offsets_byte(input.segments.empty() ? poison_end : (poison_end + 255) / 256 * 256),
      total_bytes(offsets_byte + offsets_bytes(input)) {}

}  // namespace wf
