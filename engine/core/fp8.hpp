// The two 8-bit floats. E4M3 has no infinity, and one NaN of each sign.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace wf {

template <int FractionBits>
struct Fp8 {
  Fp8() = default;
  explicit Fp8(double value) : byte(bits_of(value)) {}
  explicit operator double() const { return value_of(byte); }
  explicit operator float() const { return static_cast<float>(value_of(byte)); }

  uint8_t byte;

  static constexpr bool has_infinity = FractionBits == 2;
  static constexpr int bias = (1 << (6 - FractionBits)) - 1;
  static constexpr unsigned largest = has_infinity ? 0x7b : 0x7e;

  static double value_of(unsigned bits) {
    const unsigned size = bits & 0x7fU;
    const int exponent = static_cast<int>(size >> FractionBits);
    const unsigned units =
        (size & ((1U << FractionBits) - 1)) | (exponent > 0 ? 1U << FractionBits : 0);
    double value = std::ldexp(units, std::max(exponent, 1) - bias - FractionBits);
    if (size > largest) {
      value = has_infinity && size == largest + 1 ? std::numeric_limits<double>::infinity()
                                                  : std::numeric_limits<double>::quiet_NaN();
    }
    return (bits & 0x80U) != 0 ? -value : value;
  }

  /// The nearest finite one, as CUDA's conversions give.
  static uint8_t bits_of(double value) {
    if (std::isnan(value)) {
      return 0x7f;
    }
    const double size = std::min(std::abs(value), value_of(largest));
    const int exponent = std::max(size == 0 ? -bias : std::ilogb(size), 1 - bias);
    // The leading one of `units` completes the exponent field, and a carry raises it.
    const auto units = static_cast<int>(std::rint(std::ldexp(size, FractionBits - exponent)));
    return static_cast<uint8_t>((std::signbit(value) ? 0x80 : 0) |
                                (((exponent + bias - 1) << FractionBits) + units));
  }
};

using E4m3 = Fp8<3>;
using E5m2 = Fp8<2>;

}  // namespace wf
