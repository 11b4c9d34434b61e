#include "engine/backend/backend.hpp"

#include <cstdlib>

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
      total_bytes(end_byte + poison_bytes()) {}

}  // namespace wf
