// What a reduction accumulates in, and so how its result is laid out in memory.
#pragma once

#include "engine/core/case.hpp"

namespace wf {

enum class Scalar { u32, i32, u64, i64, f32, f64 };

inline constexpr size_t histogram_bins = 256;
/// Argmin and argmax accumulate a Scalar followed, at this offset, by a 64-bit index.
inline constexpr size_t index_offset = 8;
/// The index that stands for no element.
inline constexpr uint64_t no_index = ~uint64_t{0};

constexpr Scalar accumulator_of(const InputSpec& input) {
  const bool wide = input.op == Op::sum && input.accumulate == Accumulate::wide;
  switch (input.type) {
    case Type::u8:
      return input.op == Op::sum || input.op == Op::product || input.op == Op::histogram
                 ? Scalar::u64
                 : Scalar::u32;
    case Type::i32:
      return wide ? Scalar::i64 : Scalar::i32;
    case Type::i64:
      return Scalar::i64;
    default:
      return wide || input.type == Type::f64 ? Scalar::f64 : Scalar::f32;
  }
}

constexpr size_t size_of(Scalar scalar) {
  return scalar == Scalar::u32 || scalar == Scalar::i32 || scalar == Scalar::f32 ? 4 : 8;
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

constexpr bool accumulates_in_own_type(const InputSpec& input) {
  return accumulator_bytes(input) == size_of(input.type);
}

}  // namespace wf
