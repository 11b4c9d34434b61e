// Sums with more digits or more range than the hardware's, for the statistics to accumulate in.
#pragma once

#ifndef __CUDACC_RTC__
#include <cstring>
#endif

#include <warpfold/operations.cuh>

namespace warpfold::detail {

template <class Real>
using BitsOf = If<sizeof(Real) == 4, uint32_t, uint64_t>;
template <class Real>
constexpr int fraction_bits = sizeof(Real) == 4 ? 23 : 52;
template <class Real>
constexpr int exponent_bias = sizeof(Real) == 4 ? 127 : 1023;

template <class To, class From>
WARPFOLD_ANYWHERE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to{};
  memcpy(&to, &from, sizeof to);
  return to;
}

// <cmath> has float overloads of these in the global namespace only for some compilers.
#define WARPFOLD_REAL_FUNCTION(name, function) \
  WARPFOLD_ANYWHERE float name(float x) {      \
    return function##f(x);                     \
  }                                            \
  WARPFOLD_ANYWHERE double name(double x) {    \
    return function(x);                        \
  }
WARPFOLD_REAL_FUNCTION(magnitude, fabs)
WARPFOLD_REAL_FUNCTION(nearest_integer, rint)
WARPFOLD_REAL_FUNCTION(square_root, sqrt)
WARPFOLD_REAL_FUNCTION(exponential, exp)
WARPFOLD_REAL_FUNCTION(logarithm, log)
#undef WARPFOLD_REAL_FUNCTION

template <class Real>
WARPFOLD_ANYWHERE bool is_finite(Real x) {
  return magnitude(x) < FloatTraits<Real>::top();
}

/// 2^k, or 0 where that would be subnormal.
template <class Real>
WARPFOLD_ANYWHERE Real power_of_two(int k) {
  const int field = k + exponent_bias<Real>;
  return bit_cast<Real>(static_cast<BitsOf<Real>>(field > 0 ? field : 0) << fraction_bits<Real>);
}

/// The exponent of x, kept to where both 2^k and 2^-k are normal.
template <class Real>
WARPFOLD_ANYWHERE int exponent_of(Real x) {
  constexpr int limit = exponent_bias<Real> - 1;
  const int k = static_cast<int>(bit_cast<BitsOf<Real>>(x) << 1 >> (fraction_bits<Real> + 1)) -
                exponent_bias<Real>;
  return k < -limit ? -limit : (k > limit ? limit : k);
}

/// A number with twice the digits of a Real: `low` is what rounding it to `high` lost.
template <class Real>
struct Compensated {
  Real high;
  Real low;

  static WARPFOLD_ANYWHERE Compensated of(Real x) { return {x, 0}; }
  /// Exactly a + b (Knuth's two-sum).
  static WARPFOLD_ANYWHERE Compensated sum_of(Real a, Real b) {
    const Real sum = a + b;
    const Real taken = sum - a;
    return {sum, (a - (sum - taken)) + (b - taken)};
  }
  WARPFOLD_ANYWHERE Compensated plus(Compensated other) const {
    const Compensated sum = sum_of(high, other.high);
    const Real rest = sum.low + (low + other.low);
    const Real rounded = sum.high + rest;
    const bool finite = is_finite(sum.high);  // or else `rest` is NaN
    return {finite ? rounded : sum.high, finite ? rest - (rounded - sum.high) : 0};
  }
  WARPFOLD_ANYWHERE Compensated times(Real factor) const { return {high * factor, low * factor}; }
};

struct Uncompensated {
  double high;

  static WARPFOLD_ANYWHERE Uncompensated of(double x) { return {x}; }
  WARPFOLD_ANYWHERE Uncompensated plus(Uncompensated other) const { return {high + other.high}; }
  WARPFOLD_ANYWHERE Uncompensated times(double factor) const { return {high * factor}; }
};

/// A float alone stops growing after 2^24 equal terms. A double has digits enough.
template <class Real>
using RunningSum = If<sizeof(Real) == 4, Compensated<float>, Uncompensated>;

/// sum * 2^exponent, which neither overflows nor underflows.
template <class Real>
struct Scaled {
  RunningSum<Real> sum;
  If<sizeof(Real) == 4, int32_t, int64_t> exponent;  // so that there is no padding

  WARPFOLD_ANYWHERE int power() const { return static_cast<int>(exponent); }
  static WARPFOLD_ANYWHERE Scaled of(Real x) {
    const int k = exponent_of(x);
    return {RunningSum<Real>::of(x * power_of_two<Real>(-k)), k};
  }
  /// weight * x^2, with an even exponent.
  static WARPFOLD_ANYWHERE Scaled square_of(Real x, Real weight = 1) {
    const Scaled root = of(x);
    return {RunningSum<Real>::of(root.sum.high * root.sum.high * weight), 2 * root.exponent};
  }
  WARPFOLD_ANYWHERE Scaled plus(Scaled other) const {
    const int k = power() > other.power() ? power() : other.power();
    return {sum.times(power_of_two<Real>(power() - k))
                .plus(other.sum.times(power_of_two<Real>(other.power() - k))),
            k};
  }
};

/// Two's complement, and it wraps. NVRTC has __int128 only with an option.
struct Int128 {
  uint64_t low;
  uint64_t high;

  template <class Integer>
  static WARPFOLD_ANYWHERE Int128 of(Integer x) {
    const auto bits = convert<uint64_t>(x);
    return {bits, Traits<Integer>::has_sign ? 0 - (bits >> 63) : 0};
  }
  WARPFOLD_ANYWHERE Int128 plus(Int128 other) const {
    const uint64_t sum = low + other.low;
    return {sum, high + other.high + (sum < low)};
  }
  WARPFOLD_ANYWHERE Int128 times(Int128 other) const {
    constexpr uint64_t half = 0xffffffff;
    const uint64_t one =
        (low >> 32) * (other.low & half) + ((low & half) * (other.low & half) >> 32);
    const uint64_t two = (low & half) * (other.low >> 32) + (one & half);
    const uint64_t carry = (low >> 32) * (other.low >> 32) + (one >> 32) + (two >> 32);
    return {low * other.low, low * other.high + high * other.low + carry};
  }
  WARPFOLD_ANYWHERE double rounded() const {
    // With both halves signed, a small negative number does not cancel against 2^64.
    return static_cast<double>(static_cast<int64_t>(high + (low >> 63))) * 0x1p64 +
           static_cast<double>(static_cast<int64_t>(low));
  }
};

}  // namespace warpfold::detail
