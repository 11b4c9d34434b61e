// Statistics in one pass, as operations in the sense of operations.cuh.
//
// The error bounds hold for any order of combine(), and for up to 2^48 elements. In them
//   u  is 2^-24 for a float Result and 2^-53 for a double;
//   r  is (16 + 8 log2 n) u + n a, where a is 2^-46 for a float Result and 2^-53 for a double.
// Each bound also allows twice the least subnormal. Mean, Norm, Variance and LogSumExp overflow or
// underflow only if their result does.
#pragma once

#include <warpfold/detail/numbers.cuh>
#include <warpfold/operations.cuh>

namespace warpfold {
namespace detail {

template <class Element>
constexpr bool has_integers = is_integer<typename Traits<Element>::Total>;

/// The squares of these add up exactly in 128 bits.
template <class Element>
constexpr bool has_short_integers = has_integers<Element> && sizeof(Element) <= 4;

/// The Result of a statistic that must round.
template <class Element>
using RealOf = If<has_integers<Element>, double, typename Traits<Element>::Total>;

template <class ElementType, class ValueType>
struct Adding {
  using Element = ElementType;
  using Value = ValueType;
  using Result = RealOf<Element>;
  static WARPFOLD_ANYWHERE Value combine(Value a, Value b) { return a.plus(b); }
};

template <class Integer>
WARPFOLD_ANYWHERE Int128 exact_square(Integer x) {
  return {convert<uint64_t>(x) * convert<uint64_t>(x), 0};
}

}  // namespace detail

/// Integers wrap. For floats the error is at most (d + 1) u sum |x y|, plus n times the least
/// subnormal, where d < n is the most additions that one product goes through.
template <class Element>
struct Dot : Sum<Element> {
  using Value = typename Sum<Element>::Value;
  static WARPFOLD_ANYWHERE Value load(Element x, Element y, size_t /*index*/) {
    return Product<Element>::combine(detail::convert<Value>(x), detail::convert<Value>(y));
  }
};

/// The Dot of an array with itself.
template <class Element>
struct SumSquares : Sum<Element> {
  static WARPFOLD_ANYWHERE typename Sum<Element>::Value load(Element x, size_t index) {
    return Dot<Element>::load(x, x, index);
  }
};

/// NaN for no elements. The error is at most r sum |x| / n; for integers, 4 u |mean|.
template <class Element, bool = detail::has_integers<Element>>
struct Mean : detail::Adding<Element, detail::Scaled<detail::RealOf<Element>>> {
  using Real = detail::RealOf<Element>;
  using Value = detail::Scaled<Real>;
  static WARPFOLD_ANYWHERE Value identity() { return Value::of(0); }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t /*index*/) {
    return Value::of(detail::convert<Real>(x));
  }
  static WARPFOLD_ANYWHERE Real finalize(Value total, size_t n) {
    return total.sum.high / static_cast<Real>(n) * detail::power_of_two<Real>(total.power());
  }
};

template <class Element>
struct Mean<Element, true> : detail::Adding<Element, detail::Int128> {
  using Value = detail::Int128;
  static WARPFOLD_ANYWHERE Value identity() { return {}; }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t /*index*/) { return Value::of(x); }
  static WARPFOLD_ANYWHERE double finalize(Value total, size_t n) {
    return total.rounded() / static_cast<double>(n);
  }
};

/// The Euclidean norm. The error is at most r norm.
template <class Element, bool = detail::has_short_integers<Element>>
struct Norm : detail::Adding<Element, detail::Scaled<detail::RealOf<Element>>> {
  using Real = detail::RealOf<Element>;
  using Value = detail::Scaled<Real>;
  static WARPFOLD_ANYWHERE Value identity() { return Value::square_of(0); }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t /*index*/) {
    return Value::square_of(detail::convert<Real>(x));
  }
  static WARPFOLD_ANYWHERE Real finalize(Value squares, size_t /*n*/) {
    return detail::square_root(squares.sum.high) * detail::power_of_two<Real>(squares.power() / 2);
  }
};

template <class Element>
struct Norm<Element, true> : detail::Adding<Element, detail::Int128> {
  using Value = detail::Int128;
  static WARPFOLD_ANYWHERE Value identity() { return {}; }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t /*index*/) {
    return detail::exact_square(x);
  }
  static WARPFOLD_ANYWHERE double finalize(Value squares, size_t /*n*/) {
    return detail::square_root(squares.rounded());
  }
};

/// Of the population; never negative. NaN for no elements, or if one is infinite. The error is at
/// most r variance + 16 n u^2 sqrt(variance) max |x|.
///
/// Two parts merge by the formula of Chan, Golub and LeVeque. The mean has twice the digits of an
/// element, because the differences between means are all that counts.
template <class ElementType, bool = detail::has_short_integers<ElementType>>
struct Variance {
  using Element = ElementType;
  using Real = detail::RealOf<Element>;
  using Result = Real;
  using Centre = detail::Compensated<Real>;
  using Squares = detail::Scaled<Real>;

  /// Of the elements times `shrink`, so that no difference of two overflows.
  struct Value {
    Centre mean;
    detail::RunningSum<Real> sum;  // of squared deviations; a Scaled with `exponent`
    uint64_t count : 48;           // these share a word, to keep a double's Value to 32 bytes
    int64_t exponent : 16;
  };
  static constexpr Real shrink = 0.25;

  static WARPFOLD_ANYWHERE Value pack(uint64_t count, Centre mean, Squares squares) {
    return {mean, squares.sum, count & 0xffffffffffff, static_cast<int16_t>(squares.exponent)};
  }
  static WARPFOLD_ANYWHERE Squares squares_of(Value value) {
    return {value.sum, static_cast<int>(value.exponent)};
  }

  static WARPFOLD_ANYWHERE Value identity() { return pack(0, {}, Squares::square_of(0)); }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t /*index*/) {
    Centre mean = Centre::of(detail::convert<Real>(x));
    if constexpr (detail::has_integers<Element>) {
      const Element low = x & 0xffffffff;  // a double cannot hold all 64 bits
      mean = Centre::sum_of(static_cast<Real>(x - low), static_cast<Real>(low));
    }
    return pack(1, mean.times(shrink), Squares::square_of(mean.high * 0));
  }
  static WARPFOLD_ANYWHERE Value combine(Value a, Value b) {
    // Starting from the mean of the larger part keeps the step, and so its error, small.
    const bool swap = a.count < b.count;
    const Centre from = swap ? b.mean : a.mean;
    const Centre to = swap ? a.mean : b.mean;
    const auto more = static_cast<Real>(uint64_t{swap ? b.count : a.count});
    const auto fewer = static_cast<Real>(uint64_t{swap ? a.count : b.count});
    const Real share = fewer > 0 ? fewer / (more + fewer) : 0;
    const Real gap = fewer > 0 ? (to.high - from.high) + (to.low - from.low) : 0;
    return pack(uint64_t{a.count} + b.count, from.plus(Centre::of(gap * share)),
                squares_of(a).plus(squares_of(b)).plus(Squares::square_of(gap, more * share)));
  }
  static WARPFOLD_ANYWHERE Real finalize(Value value, size_t n) {
    const Real root = detail::power_of_two<Real>(squares_of(value).power() / 2);
    return value.sum.high / (static_cast<Real>(n) * shrink * shrink) * root * root;
  }
};

/// Integers of up to 32 bits have exact sums, and an error of at most 16 u variance.
template <class ElementType>
struct Variance<ElementType, true> {
  using Element = ElementType;
  using Result = double;
  struct Value {
    detail::Int128 sum;
    detail::Int128 squares;
  };

  static WARPFOLD_ANYWHERE Value identity() { return {}; }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t /*index*/) {
    return {detail::Int128::of(x), detail::exact_square(x)};
  }
  static WARPFOLD_ANYWHERE Value combine(Value a, Value b) {
    return {a.sum.plus(b.sum), a.squares.plus(b.squares)};
  }
  static WARPFOLD_ANYWHERE double finalize(Value value, size_t n) {
    // The sums move, exactly, to the integer nearest the mean. Then little is left to cancel.
    const auto count = static_cast<double>(n);
    const double centre = n == 0 ? 0 : detail::nearest_integer(value.sum.rounded() / count);
    const auto shift = detail::Int128::of(static_cast<int64_t>(-centre));
    const auto sum = value.sum.plus(shift.times(detail::Int128::of(n)));
    const auto squares = value.squares.plus(shift.times(value.sum.plus(sum)));
    const double mean = sum.rounded() / count;
    return squares.rounded() / count - mean * mean;
  }
};

/// log(sum exp(x)); -inf for no elements. The error is at most r + 2 u |result|.
template <class ElementType>
struct LogSumExp {
  using Element = ElementType;
  using Real = detail::RealOf<Element>;
  using Result = Real;
  using Terms = detail::RunningSum<Real>;

  /// The sum of exp(x - shift). The shift is the greatest element rounded to a whole number, so
  /// that rising elements do not rescale the sum, and round it, at every step.
  struct Value {
    Real shift;
    Terms sum;
  };

  /// exp(x - shift), also where both are the same infinity.
  static WARPFOLD_ANYWHERE Real term(Real x, Real shift) {
    return x == shift ? 1 : detail::exponential(x - shift);
  }

  static WARPFOLD_ANYWHERE Value identity() {
    return {detail::FloatTraits<Real>::bottom(), Terms::of(0)};
  }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t /*index*/) {
    const Real shift = detail::nearest_integer(detail::convert<Real>(x));
    return {shift, Terms::of(term(detail::convert<Real>(x), shift))};
  }
  static WARPFOLD_ANYWHERE Value combine(Value a, Value b) {
    const Value greater = a.shift < b.shift ? b : a;
    const Value lesser = a.shift < b.shift ? a : b;
    return {greater.shift, greater.sum.plus(lesser.sum.times(term(lesser.shift, greater.shift)))};
  }
  static WARPFOLD_ANYWHERE Real finalize(Value value, size_t /*n*/) {
    return value.shift + detail::logarithm(value.sum.high);
  }
};

/// The greatest magnitude, exactly; 0 for no elements. It is unsigned for integers.
template <class ElementType>
struct AbsMax {
  using Element = ElementType;
  using Ordered = typename detail::Traits<Element>::Ordered;
  using Value = detail::If<detail::has_integers<Element>, detail::BitsOf<Ordered>, Ordered>;

  static WARPFOLD_ANYWHERE Value identity() { return 0; }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t /*index*/) {
    const auto ordered = detail::convert<Ordered>(x);
    if constexpr (detail::has_integers<Element>) {
      return ordered > 0 ? static_cast<Value>(ordered) : 0 - static_cast<Value>(ordered);
    } else {
      // Through the bits, since with fast math fabsf() turns a subnormal into 0.
      return detail::bit_cast<Value>(detail::bit_cast<detail::BitsOf<Value>>(ordered) << 1 >> 1);
    }
  }
  static WARPFOLD_ANYWHERE Value combine(Value a, Value b) { return Max<Value>::combine(a, b); }
};

template <class T>
struct Range {
  T min;
  T max;
};

/// Min and Max at once.
template <class ElementType>
struct MinMax {
  using Element = ElementType;
  using Value = Range<typename Min<Element>::Value>;

  static WARPFOLD_ANYWHERE Value identity() {
    return {Min<Element>::identity(), Max<Element>::identity()};
  }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t index) {
    return {Min<Element>::load(x, index), Max<Element>::load(x, index)};
  }
  static WARPFOLD_ANYWHERE Value combine(Value a, Value b) {
    return {Min<Element>::combine(a.min, b.min), Max<Element>::combine(a.max, b.max)};
  }
};

}  // namespace warpfold
