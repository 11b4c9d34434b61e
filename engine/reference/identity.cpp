#include <cstring>

#include "engine/core/accumulator.hpp"
#include "engine/reference/elements.hpp"
#include "engine/reference/result.hpp"

namespace wf {
namespace {

template <class T>
std::vector<std::byte> cells_of(T value, size_t cell_bytes, uint64_t count, bool indexed = false) {
  std::vector<std::byte> bytes(count * cell_bytes);
  for (size_t at = 0; at < bytes.size(); at += cell_bytes) {
    std::memcpy(&bytes[at], &value, sizeof value);
    if (indexed) {
      std::memcpy(&bytes[at + index_offset], &no_index, sizeof no_index);
    }
  }
  return bytes;
}

}  // namespace

std::vector<std::byte> identity_elements(const InputSpec& input, uint64_t count) {
  return with_element_type(input.type, [&]<class T>() {
    return cells_of(saturated<T>(info_of(input.op).identity), sizeof(T), count);
  });
}

std::vector<std::byte> identity_accumulators(const InputSpec& input, uint64_t count) {
  const auto cells = [&](auto value) {
    return cells_of(value, accumulator_bytes(input), count, finds_index(input.op));
  };
  const double identity = info_of(input.op).identity;
  const bool narrow = size_of(accumulator_of(input)) == 4;
  return with_element_type(input.type, [&]<class T>() {
    if constexpr (Real<T>) {
      return narrow ? cells(static_cast<float>(identity)) : cells(identity);
    } else {
      const T limit = saturated<T>(identity);
      return narrow ? cells(static_cast<int32_t>(limit)) : cells(static_cast<int64_t>(limit));
    }
  });
}

}  // namespace wf
