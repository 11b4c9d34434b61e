// Floating-point instructions and conversions. The approximate ones (ex2.approx and the like) get
// the host's answer, which may differ from a GPU's in the last bits.
#include <algorithm>
#include <cfenv>
#include <cmath>

#include "engine/core/fp8.hpp"
#include "engine/simulator/program/arithmetic.hpp"
#include "engine/simulator/program/float_format.hpp"

namespace wf::sim {
namespace {

using U64 = std::uint64_t;
using In = const Operands&;

double read_as(In x, ScalarType type, U64 bits) {
  return float_value(type, x.how.flush_subnormals ? flush_subnormal(type, bits) : bits);
}

double read(In x, U64 bits) {
  return read_as(x, x.how.type, bits);
}

U64 write(In x, long double value) {
  if (x.how.saturate) {
    value = value > 0 ? std::min(value, 1.0L) : 0;
  }
  const U64 bits = float_bits(x.how.type, value, x.how.rounding);
  return x.how.flush_subnormals ? flush_subnormal(x.how.type, bits) : bits;
}

/// Works in double, whose rounding does not disturb a second one to a narrower type: it has over
/// twice the digits, and two roundings in one direction are as good as one.
template <typename Function>
U64 rounded(In x, Function function) {
  if (x.how.rounding == Rounding::nearest) {
    return write(x, function(read(x, x.a), read(x, x.b), read(x, x.c)));
  }
  // Volatile, or the compiler could move the arithmetic out from between the changes of mode.
  const volatile double a = read(x, x.a);
  const volatile double b = read(x, x.b);
  const volatile double c = read(x, x.c);
  std::fesetround(x.how.rounding == Rounding::up            ? FE_UPWARD
                  : x.how.rounding == Rounding::down        ? FE_DOWNWARD
                  : x.how.rounding == Rounding::toward_zero ? FE_TOWARDZERO
                                                            : FE_TONEAREST);
  const volatile double result = function(a, b, c);
  std::fesetround(FE_TONEAREST);
  return write(x, result);
}

U64 fused_multiply_add(In x) {
  if (x.how.type.bits == 64 || x.how.rounding != Rounding::nearest) {
    return rounded(x, [](double a, double b, double c) { return std::fma(a, b, c); });
  }
  // The product is exact in double. An inexact sum is moved to its odd neighbour, which cannot be
  // mistaken for a tie when it is rounded again.
  const double product = read(x, x.a) * read(x, x.b);
  const double addend = read(x, x.c);
  double sum = product + addend;
  const double from_addend = sum - product;
  const double error = (product - (sum - from_addend)) + (addend - from_addend);
  if (std::isfinite(sum) && error != 0 && (std::bit_cast<U64>(sum) & 1) == 0) {
    sum = std::nextafter(sum, error * HUGE_VAL);
  }
  return write(x, sum);
}

U64 extreme(In x, bool least) {
  const double a = read(x, x.a);
  const double b = read(x, x.b);
  if (std::isnan(a) || std::isnan(b)) {
    return write(x, std::isnan(a) == x.how.keep_nan ? a : b);
  }
  const bool a_is_less = a < b || (a == b && std::signbit(a));
  return write(x, a_is_less == least ? a : b);
}

bool compare(In x) {
  const double a = read(x, x.a);
  const double b = read(x, x.b);
  const int outcome = (a < b ? when_less : 0) | (a == b ? when_equal : 0) |
                      (a > b ? when_greater : 0) | (std::isunordered(a, b) ? when_unordered : 0);
  return (x.how.outcomes & outcome) != 0;
}

U64 sign_bit(In x) {
  return U64{1} << (x.how.type.bits - 1);
}

U64 flushed(In x) {
  return x.how.flush_subnormals ? flush_subnormal(x.how.type, x.a) : x.a;
}

bool is_subnormal(In x) {
  return read(x, x.a) != 0 && flush_subnormal(x.how.type, x.a) == (x.a & sign_bit(x));
}

U64 to_integer(ScalarType type, ScalarType from, long double value) {
  if (std::isnan(value)) {
    return type.bits == 64 || from.bits == 64 ? type.extend(U64{1} << (type.bits - 1)) : 0;
  }
  const auto top = static_cast<long double>(low_bits(type.bits - (type.is_signed() ? 1U : 0U)));
  value = std::clamp(value, type.is_signed() ? -top - 1 : 0, top);
  return value < 0 ? static_cast<U64>(static_cast<std::int64_t>(value)) : static_cast<U64>(value);
}

U64 convert(In x) {
  const ScalarType from = x.how.other_type;
  long double value = 0;
  if (from.is_float()) {
    value = from.bits == 32 ? read_as(x, from, x.a) : float_value(from, x.a);
  } else if (from.is_signed()) {
    value = static_cast<long double>(static_cast<std::int64_t>(from.extend(x.a)));
  } else {
    value = static_cast<long double>(from.extend(x.a));
  }
  if (x.how.to_integer) {
    value = round_to_whole(value, x.how.rounding);
  }
  return x.how.type.is_float() ? write(x, value) : to_integer(x.how.type, from, value);
}

constexpr ScalarType half_type{.kind = NumberKind::ieee_float, .bits = 16};

/// `saturate` stands for .relu, as these conversions always saturate.
double rectified(In x, double value) {
  return x.how.saturate && value <= 0 ? 0 : value;
}

/// From two floats, or from a pair of halves.
template <typename Format>
U64 to_fp8_pair(In x) {
  const bool halves = x.how.type.bits == 16;
  const auto narrow = [&](U64 bits) { return U64{Format::bits_of(rectified(x, read(x, bits)))}; };
  return narrow(halves ? x.a >> 16 : x.a) << 8 | narrow(halves ? x.a : x.b);
}

template <typename Format>
U64 from_fp8_pair(In x) {
  const auto widen = [&](U64 bits) {
    return float_bits(half_type, rectified(x, Format::value_of(bits & 0xff)), Rounding::nearest);
  };
  return widen(x.a >> 8) << 16 | widen(x.a);
}

U64 add(In x) {
  // Most of a reduction is this, and the host's own addition gives the same bits.
  if (x.how.type.bits == 32 && x.how.rounding == Rounding::nearest && !x.how.flush_subnormals &&
      !x.how.saturate) {
    const float sum = std::bit_cast<float>(static_cast<std::uint32_t>(x.a)) +
                      std::bit_cast<float>(static_cast<std::uint32_t>(x.b));
    return std::isnan(sum) ? low_bits(31) : std::bit_cast<std::uint32_t>(sum);
  }
  return rounded(x, [](double a, double b, double /*unused*/) { return a + b; });
}

U64 subtract(In x) {
  return rounded(x, [](double a, double b, double /*unused*/) { return a - b; });
}

U64 multiply(In x) {
  return rounded(x, [](double a, double b, double /*unused*/) { return a * b; });
}

U64 divide(In x) {
  return rounded(x, [](double a, double b, double /*unused*/) { return a / b; });
}

U64 reciprocal(In x) {
  return rounded(x, [](double a, auto... /*unused*/) { return 1 / a; });
}

U64 square_root(In x) {
  return rounded(x, [](double a, auto... /*unused*/) { return std::sqrt(a); });
}

constexpr auto functions = std::to_array<NamedFunction>({
    {"add", 2, lanewise([](In x) { return add(x); })},
    {"sub", 2, lanewise([](In x) { return subtract(x); })},
    {"mul", 2, lanewise([](In x) { return multiply(x); })},
    {"div", 2, lanewise([](In x) { return divide(x); })},
    {"fma", 3, lanewise([](In x) { return fused_multiply_add(x); })},
    {"mad", 3, lanewise([](In x) { return fused_multiply_add(x); })},
    {"rcp", 1, lanewise([](In x) { return reciprocal(x); })},
    {"sqrt", 1, lanewise([](In x) { return square_root(x); })},
    {"rsqrt", 1, lanewise([](In x) { return write(x, 1 / std::sqrt(read(x, x.a))); })},
    {"ex2", 1, lanewise([](In x) { return write(x, std::exp2(read(x, x.a))); })},
    {"lg2", 1, lanewise([](In x) { return write(x, std::log2(read(x, x.a))); })},
    {"sin", 1, lanewise([](In x) { return write(x, std::sin(read(x, x.a))); })},
    {"cos", 1, lanewise([](In x) { return write(x, std::cos(read(x, x.a))); })},
    {"tanh", 1, lanewise([](In x) { return write(x, std::tanh(read(x, x.a))); })},
    {"min", 2, lanewise([](In x) { return extreme(x, true); })},
    {"max", 2, lanewise([](In x) { return extreme(x, false); })},
    {"neg", 1, lanewise([](In x) { return flushed(x) ^ sign_bit(x); })},
    {"abs", 1, lanewise([](In x) { return flushed(x) & ~sign_bit(x); })},
    {"copysign", 2, lanewise([](In x) { return (x.a & sign_bit(x)) | (x.b & ~sign_bit(x)); })},
    {"setp", 2, lanewise([](In x) { return compare(x); })},
    {"testp.finite", 1, lanewise([](In x) { return std::isfinite(read(x, x.a)); })},
    {"testp.infinite", 1, lanewise([](In x) { return std::isinf(read(x, x.a)); })},
    {"testp.number", 1, lanewise([](In x) { return !std::isnan(read(x, x.a)); })},
    {"testp.notanumber", 1, lanewise([](In x) { return std::isnan(read(x, x.a)); })},
    {"testp.subnormal", 1, lanewise([](In x) { return is_subnormal(x); })},
    {"testp.normal", 1,
     lanewise([](In x) { return std::isfinite(read(x, x.a)) && !is_subnormal(x); })},
    {"cvt", 1, lanewise([](In x) { return convert(x); })},
    {"to e4m3x2", 2, lanewise([](In x) { return to_fp8_pair<E4m3>(x); })},
    {"to e5m2x2", 2, lanewise([](In x) { return to_fp8_pair<E5m2>(x); })},
    {"from e4m3x2", 1, lanewise([](In x) { return from_fp8_pair<E4m3>(x); })},
    {"from e5m2x2", 1, lanewise([](In x) { return from_fp8_pair<E5m2>(x); })},
});

}  // namespace

const NamedFunction* find_float_function(std::string_view name) {
  const auto* found = std::ranges::find(functions, name, &NamedFunction::name);
  return found == functions.end() ? nullptr : found;
}

}  // namespace wf::sim
