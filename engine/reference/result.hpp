// Turning what a kernel left in memory into a Value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/core/case.hpp"
#include "engine/core/value.hpp"

namespace wf {

/// From result_bytes(input) bytes, laid out as engine/core/accumulator.hpp says. Not for a sort.
Value decode_result(const InputSpec& input, const std::byte* result);

/// The low bits of an integer, as the accumulator holds them.
Value wrapped(const InputSpec& input, uint64_t bits);

/// The number, or "none".
Value index_value(uint64_t index);

/// Two histograms are the same if these are.
Value histogram_digest(std::span<const uint64_t> bins);

/// Stands for which keys there are, whatever their order. Parts of an array add up.
uint64_t multiset_hash(std::span<const int32_t> keys);
Value sorted_digest(uint64_t hash);

/// Reads a sort's output piece by piece, from its start.
class SortInspector {
 public:
  void take(std::span<const int32_t> keys);
  /// The digest, or where the order first breaks.
  Value verdict() const;

 private:
  uint64_t hash_ = 0;
  uint64_t seen_ = 0;
  int32_t last_ = INT32_MIN;
  std::optional<uint64_t> first_disorder_;
};

// The identity of an operation as bytes, for padding and for the start of an atomic result.
std::vector<std::byte> identity_elements(const InputSpec& input, uint64_t count);
std::vector<std::byte> identity_accumulators(const InputSpec& input, uint64_t count);

}  // namespace wf
