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

/// The kind of number in an output, and in a partial result unless the operation has a finalize().
inline Scalar accumulator_of(const InputSpec& input) {
  if (input.user_operator) {
    return input.user_operator->result;
  }
  return info_of(input.type).*(is_wide(input) ? &TypeInfo::wide : info_of(input.op).accumulator);
}

/// The bytes of one output, or of one bin.
inline size_t output_bytes(const InputSpec& input) {
  const size_t numbers = info_of(input.op).outputs == Outputs::range ? 2 : 1;
  return finds_index(input.op) ? index_offset + sizeof(uint64_t)
                               : numbers * size_of(accumulator_of(input));
}

/// The bytes of one partial result.
size_t accumulator_bytes(const InputSpec& input);

/// The bytes of all outputs; none for a sort, which leaves them in the input.
inline size_t result_bytes(const InputSpec& input) {
  if (input.op == Op::sort) {
    return 0;
  }
  return output_bytes(input) * (input.op == Op::histogram ? histogram_bins : input.outputs());
}

inline uint64_t offsets_bytes(const InputSpec& input) {
  return input.segments.empty() ? 0 : (input.segment_count + 1) * sizeof(int64_t);
}

/// What bandwidth counts: the input, and with a shape or segments also the outputs and offsets.
inline uint64_t moved_bytes(const InputSpec& input) {
  return input.bytes() + (input.is_whole() ? 0 : result_bytes(input) + offsets_bytes(input));
}

/// Whether an element is a partial result as it stands.
inline bool accumulates_in_element_type(const InputSpec& input) {
  return !operator_of(input).transforms && accumulator_bytes(input) == size_of(input.type);
}

}  // namespace wf
