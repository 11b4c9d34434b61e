// What a reduction accumulates in, and so how its result is laid out in memory.
#pragma once

#include "engine/core/case.hpp"

namespace wf {

inline constexpr size_t histogram_bins = 256;
/// Argmin and argmax accumulate a Scalar followed, at this offset, by a 64-bit index.
inline constexpr size_t index_offset = 8;
/// The index that stands for no element.
inline constexpr uint64_t no_index = ~uint64_t{0};

constexpr bool is_wide(const InputSpec& input) {
  return input.accumulate == Accumulate::wide && !info_of(input.op).wide_operator.empty();
}

constexpr DeviceOperator operator_of(const InputSpec& input) {
  DeviceOperator device = info_of(input.op).device;
  device.name = is_wide(input) ? info_of(input.op).wide_operator : device.name;
  return device;
}

constexpr Scalar accumulator_of(const InputSpec& input) {
  return info_of(input.type).*(is_wide(input) ? &TypeInfo::wide : info_of(input.op).accumulator);
}

/// The bytes of one partial result.
constexpr size_t accumulator_bytes(const InputSpec& input) {
  return finds_index(input.op) ? index_offset + sizeof(uint64_t) : size_of(accumulator_of(input));
}

/// The bytes of the final result; none for a sort, which leaves it in the input.
constexpr size_t result_bytes(const InputSpec& input) {
  if (input.op == Op::sort) {
    return 0;
  }
  return accumulator_bytes(input) * (input.op == Op::histogram ? histogram_bins : 1);
}

/// Whether an element is a partial result as it stands.
constexpr bool accumulates_in_element_type(const InputSpec& input) {
  return accumulator_bytes(input) == size_of(input.type) && !operator_of(input).transforms;
}

}  // namespace wf
