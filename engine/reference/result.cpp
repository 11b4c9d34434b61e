#include "engine/reference/result.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/reference/elements.hpp"
#include "engine/reference/generator.hpp"

namespace wf {

Value decode_result(const InputSpec& input, const std::byte* result) {
  if (finds_index(input.op)) {
    return index_value(load_from<uint64_t>(result + index_offset));
  }
  if (input.op == Op::histogram) {
    return histogram_digest(load_from<std::array<uint64_t, histogram_bins>>(result));
  }
  const ScalarInfo& scalar = info_of(accumulator_of(input));
  if (scalar.kind == NumberKind::ieee_float) {
    return scalar.bytes == 4 ? load_from<float>(result) : load_from<double>(result);
  }
  return wrapped(input,
                 scalar.bytes == 4 ? load_from<uint32_t>(result) : load_from<uint64_t>(result));
}

Value wrapped(const InputSpec& input, uint64_t bits) {
  const ScalarInfo& scalar = info_of(accumulator_of(input));
  const size_t unused = 64 - 8 * scalar.bytes;
  return scalar.kind == NumberKind::signed_integer
             ? Value(static_cast<int64_t>(bits << unused) >> unused)
             : Value(bits << unused >> unused);
}

Value index_value(uint64_t index) {
  return index == no_index ? Value("none") : Value(index);
}

Value histogram_digest(std::span<const uint64_t> bins) {
  uint64_t hash = 0;
  for (const uint64_t count : bins) {
    hash = scramble(hash + count + 1);
  }
  return fmt::format("bins:{:016x}", hash);
}

uint64_t multiset_hash(std::span<const int32_t> keys) {
  constexpr Noise noise(0);
  uint64_t hash = 0;
  for (const int32_t key : keys) {
    hash += noise.bits(static_cast<uint32_t>(key));
  }
  return hash;
}

Value sorted_digest(uint64_t hash) {
  return fmt::format("sorted:{:016x}", hash);
}

void SortInspector::take(std::span<const int32_t> keys) {
  if (keys.empty()) {
    return;
  }
  const size_t ordered = keys[0] < last_ ? 0 : std::ranges::is_sorted_until(keys) - keys.begin();
  if (ordered < keys.size() && !first_disorder_) {
    first_disorder_ = seen_ + ordered;
  }
  hash_ += multiset_hash(keys);
  seen_ += keys.size();
  last_ = keys.back();
}

Value SortInspector::verdict() const {
  return first_disorder_ ? fmt::format("unsorted at {}", *first_disorder_) : sorted_digest(hash_);
}

}  // namespace wf
