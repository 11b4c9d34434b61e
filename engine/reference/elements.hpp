// The element types as the host sees them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "engine/core/fp8.hpp"
#include "engine/core/types.hpp"
#include "kernels/dispatch.hpp"

namespace wf {

/// A 16-bit float with this many bits of fraction.
template <int Fraction>
class SmallFloat {
 public:
  SmallFloat() = default;

  /// Rounds to nearest, ties to even.
  explicit SmallFloat(double x) {
    const auto wide = std::bit_cast<uint64_t>(x);
    const int exponent = static_cast<int>(wide >> 52 & 0x7ffU) - 1023 + bias;
    const uint64_t significand = (wide & ((1ULL << 52) - 1)) | 1ULL << 52;
    const int dropped = std::min(52 - Fraction + std::max(1 - exponent, 0), 55);
    const uint64_t rounded =
        (significand + (1ULL << (dropped - 1)) - 1 + (significand >> dropped & 1U)) >> dropped;
    // The significand's leading bit, and any carry out of it, add to the exponent field.
    uint64_t magnitude = (uint64_t(std::max(exponent, 1) - 1) << Fraction) + rounded;
    magnitude = wide << 1 > 0x7ffULL << 53 ? 0x7fff : std::min<uint64_t>(magnitude, infinity);
    bits_ = static_cast<uint16_t>((wide >> 48 & 0x8000U) | magnitude);
  }

  explicit operator float() const {
    const uint32_t magnitude = bits_ & 0x7fffU;
    uint32_t wide = magnitude << (23 - Fraction);
    if constexpr (bias != 127) {
      // Subtracting from a float that has the same fraction avoids slow subnormal arithmetic.
      constexpr uint32_t rebias = (127U - bias) << 23;
      constexpr auto least_normal = std::bit_cast<float>(rebias + (1U << 23));
      const float subnormal = std::bit_cast<float>(wide + rebias + (1U << 23)) - least_normal;
      wide = magnitude >= infinity ? wide | 0x7f800000U : wide + rebias;
      wide = magnitude < 1U << Fraction ? std::bit_cast<uint32_t>(subnormal) : wide;
    }
    return std::bit_cast<float>(wide | (bits_ & 0x8000U) << 16);
  }

  explicit operator double() const { return static_cast<float>(*this); }

 private:
  static constexpr int bias = (1 << (14 - Fraction)) - 1;
  static constexpr uint32_t infinity = 0x7fffU >> Fraction << Fraction;

  uint16_t bits_;
};

using Half = SmallFloat<10>;
using BrainFloat = SmallFloat<7>;

template <class T>
concept Real = !std::is_integral_v<T>;

template <class T>
T load_from(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

void store_to(std::byte* bytes, const auto& value) {
  std::memcpy(bytes, &value, sizeof value);
}

/// An infinity becomes the limit of an integer type.
template <class T>
T saturated(double x) {
  if constexpr (!Real<T>) {
    if (std::isinf(x)) {
      return x > 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
    }
  }
  return static_cast<T>(x);
}

/// Calls `work.operator()<T>()` with the C++ type of `type`.
template <class Work>
auto with_element_type(Type type, Work work) {
  // clang-format off
  if (type == Type::i8) { return work.template operator()<int8_t>(); }
  if (type == Type::i16) { return work.template operator()<int16_t>(); }
  if (type == Type::u16) { return work.template operator()<uint16_t>(); }
  if (type == Type::u32) { return work.template operator()<uint32_t>(); }
  if (type == Type::u64) { return work.template operator()<uint64_t>(); }
  if (type == Type::fp8) { return work.template operator()<E4m3>(); }
  if (type == Type::e5m2) { return work.template operator()<E5m2>(); }
  // clang-format on
  return with_element<Half, BrainFloat>(id_of(type), work);
}

}  // namespace wf
