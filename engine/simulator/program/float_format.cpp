#include "engine/simulator/program/float_format.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/fp8.hpp"

namespace wf::sim {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

struct Layout {
  int fraction_bits = 0;
  int bias = 0;
  std::uint64_t sign = 0;
  std::uint64_t infinity = 0;
};

Layout layout_of(ScalarType type) {
  int exponent_bits = type.bits == 64 ? 11 : 8;
  if (type.bits == 16 && type.kind == NumberKind::ieee_float) {
    exponent_bits = 5;
  }
  const int fraction_bits = type.bits - 1 - exponent_bits;
  return {.fraction_bits = fraction_bits,
          .bias = (1 << (exponent_bits - 1)) - 1,
          .sign = std::uint64_t{1} << (type.bits - 1),
          .infinity = low_bits(exponent_bits) << fraction_bits};
}

/// The bits of a finite size above zero. `rounding` is nearest, up or toward zero.
std::uint64_t size_bits(const Layout& layout, long double size, Rounding rounding) {
  const std::uint64_t overflow = layout.infinity - (rounding == Rounding::toward_zero ? 1 : 0);
  const int exponent = std::max(std::ilogb(size), 1 - layout.bias);
  if (exponent > layout.bias) {
    return overflow;
  }
  const auto units = static_cast<std::uint64_t>(
      round_to_whole(std::ldexp(size, layout.fraction_bits - exponent), rounding));
  // The leading one of `units` completes the exponent field, and a carry raises it.
  return (static_cast<std::uint64_t>(exponent + layout.bias - 1) << layout.fraction_bits) + units;
}

}  // namespace

double float_value(ScalarType type, std::uint64_t bits) {
  if (type.bits == 64) {
    return std::bit_cast<double>(bits);
  }
  if (type.bits == 8) {
    return (type.kind == NumberKind::e4m3_float ? E4m3::value_of : E5m2::value_of)(bits & 0xff);
  }
  if (type.bits == 32 || type.kind == NumberKind::brain_float) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits << (32 - type.bits)));
  }
  // Half precision, placed in a float's fields and then rescaled for the other bias.
  const auto size = static_cast<std::uint32_t>(bits & 0x7fff) << 13;
  const double value = size >= (0x7c00U << 13) ? std::bit_cast<float>(size | 0x7f800000U)
                                               : std::bit_cast<float>(size) * 0x1p112;
  return (bits & 0x8000) != 0 ? -value : value;
}

long double round_to_whole(long double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::toward_zero:
      return std::trunc(value);
    case Rounding::down:
      return std::floor(value);
    case Rounding::up:
      return std::ceil(value);
    case Rounding::nearest:
      break;
  }
  return std::rint(value);
}

std::uint64_t float_bits(ScalarType type, long double value, Rounding rounding) {
  if (std::isnan(value)) {
    return low_bits(type.bits - 1U);
  }
  if (rounding == Rounding::nearest && type.bits == 32) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }
  if (rounding == Rounding::nearest && type.bits == 64) {
    return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  }
  const Layout layout = layout_of(type);
  const bool negative = std::signbit(value);
  const std::uint64_t sign = negative ? layout.sign : 0;
  if (value == 0 || std::isinf(value)) {
    return sign | (value == 0 ? 0 : layout.infinity);
  }
  if (rounding == Rounding::up || rounding == Rounding::down) {
    rounding = (rounding == Rounding::down) == negative ? Rounding::up : Rounding::toward_zero;
  }
  return sign | size_bits(layout, std::abs(value), rounding);
}

std::uint64_t flush_subnormal(ScalarType type, std::uint64_t bits) {
  const Layout layout = layout_of(type);
  return (bits & layout.infinity) == 0 ? bits & layout.sign : bits;
}

}  // namespace wf::sim
