// The operations of a reduction. Each names its Element and the Value that it accumulates, and has
//   identity()          the Value of no elements;
//   load(x, i)          the Value of element number i, or load(x, y, i) if there are two inputs;
//   combine(a, b)       associative and commutative, up to rounding;
//   finalize(value, n)  only if the result of n elements is not their Value. It is a Result.
// Integers wrap. NaN propagates. Of equal elements the lowest index wins, and -0 equals +0.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define WARPFOLD_ANYWHERE __host__ __device__ __forceinline__
#else
#define WARPFOLD_ANYWHERE inline
#endif

namespace warpfold {
namespace detail {

template <class Real>
struct FloatTraits {
  using Total = Real;    // of sums and products
  using Wide = double;   // of wide sums
  using Ordered = Real;  // of comparisons
  static WARPFOLD_ANYWHERE Real top() { return INFINITY; }
  static WARPFOLD_ANYWHERE Real bottom() { return -INFINITY; }
};

template <class Integer, class TotalType, class WideType, class OrderedType = Integer>
struct IntegerTraits {
  using Total = TotalType;
  using Wide = WideType;
  using Ordered = OrderedType;
  static constexpr bool has_sign = Integer(-1) < Integer(1);
  static WARPFOLD_ANYWHERE Ordered top() {
    return static_cast<Ordered>(~uint64_t{0} >> (64 - 8 * sizeof(Integer) + has_sign));
  }
  static WARPFOLD_ANYWHERE Ordered bottom() { return has_sign ? ~top() : 0; }
};

// The general case is the floats of 8 and 16 bits, so that their large headers stay out of this
// one.
template <class Element>
struct Traits : FloatTraits<float> {
  static_assert(sizeof(Element) <= 2 && __is_class(Element),
                "elements are integers or floats of 8, 16, 32 or 64 bits");
};
template <>
struct Traits<float> : FloatTraits<float> {};
template <>
struct Traits<double> : FloatTraits<double> {};
template <>
struct Traits<int8_t> : IntegerTraits<int8_t, int64_t, int64_t, int32_t> {};
template <>
struct Traits<uint8_t> : IntegerTraits<uint8_t, uint64_t, uint64_t, uint32_t> {};
template <>
struct Traits<int16_t> : IntegerTraits<int16_t, int64_t, int64_t, int32_t> {};
template <>
struct Traits<uint16_t> : IntegerTraits<uint16_t, uint64_t, uint64_t, uint32_t> {};
template <>
struct Traits<int32_t> : IntegerTraits<int32_t, int32_t, int64_t> {};
template <>
struct Traits<uint32_t> : IntegerTraits<uint32_t, uint32_t, uint64_t> {};
// Which of these are int64_t and uint64_t depends on the compiler.
template <>
struct Traits<long> : IntegerTraits<long, long, long> {};
template <>
struct Traits<long long> : IntegerTraits<long long, long long, long long> {};
template <>
struct Traits<unsigned long> : IntegerTraits<unsigned long, unsigned long, unsigned long> {};
template <>
struct Traits<unsigned long long>
    : IntegerTraits<unsigned long long, unsigned long long, unsigned long long> {};

template <class To, class From>
WARPFOLD_ANYWHERE To convert(From x) {
  if constexpr (sizeof(From) <= 2 && __is_class(From)) {
    return static_cast<To>(static_cast<float>(x));
  } else {
    return static_cast<To>(x);  // NOLINT(bugprone-signed-char-misuse): int8_t is a number
  }
}

// Signed overflow is undefined, so integers are added and multiplied as unsigned ones.
template <class T>
WARPFOLD_ANYWHERE T wrapping(T x) {
  return x;
}
WARPFOLD_ANYWHERE unsigned wrapping(int x) {
  return static_cast<unsigned>(x);
}
WARPFOLD_ANYWHERE unsigned long wrapping(long x) {
  return static_cast<unsigned long>(x);
}
WARPFOLD_ANYWHERE unsigned long long wrapping(long long x) {
  return static_cast<unsigned long long>(x);
}

/// std::conditional_t, whose header NVRTC lacks.
template <bool Condition, class Then, class Else>
struct Choice {
  using Type = Then;
};
template <class Then, class Else>
struct Choice<false, Then, Else> {
  using Type = Else;
};
template <bool Condition, class Then, class Else>
using If = typename Choice<Condition, Then, Else>::Type;

template <class T>
constexpr bool is_integer = T(1) / T(2) == 0;

template <class T>
WARPFOLD_ANYWHERE bool is_nan(T x) {
  return x != x;  // NOLINT(misc-redundant-expression): true of NaN alone
}

template <class ElementType, class ValueType>
struct Plain {
  using Element = ElementType;
  using Value = ValueType;
  template <class X>
  static WARPFOLD_ANYWHERE Value load(X x, size_t /*index*/) {
    return convert<Value>(x);
  }
};

}  // namespace detail

/// The Result and finalize() of any operation, whether it has its own or not.
template <class Op, class = void>
struct Finalizer {
  using Result = typename Op::Value;
  static WARPFOLD_ANYWHERE Result finalize(Result value, size_t /*n*/) { return value; }
};
template <class Op>
struct Finalizer<Op, decltype(void(&Op::finalize))> : Op {};

template <class Op>
using ResultOf = typename Finalizer<Op>::Result;

template <class Element, class Total = typename detail::Traits<Element>::Total>
struct Sum : detail::Plain<Element, Total> {
  static WARPFOLD_ANYWHERE Total identity() { return 0; }
  static WARPFOLD_ANYWHERE Total combine(Total a, Total b) {
    return static_cast<Total>(detail::wrapping(a) + detail::wrapping(b));
  }
};

/// A sum in 64 bits.
template <class Element>
using WideSum = Sum<Element, typename detail::Traits<Element>::Wide>;

template <class Element, class Total = typename detail::Traits<Element>::Total>
struct Product : detail::Plain<Element, Total> {
  static WARPFOLD_ANYWHERE Total identity() { return 1; }
  static WARPFOLD_ANYWHERE Total combine(Total a, Total b) {
    return static_cast<Total>(detail::wrapping(a) * detail::wrapping(b));
  }
};

template <class Element, bool Greatest>
struct Extreme : detail::Plain<Element, typename detail::Traits<Element>::Ordered> {
  using Value = typename detail::Traits<Element>::Ordered;
  static WARPFOLD_ANYWHERE Value identity() {
    return Greatest ? detail::Traits<Element>::bottom() : detail::Traits<Element>::top();
  }
  /// Whether a is strictly better than b. NaN is better than any number.
  static WARPFOLD_ANYWHERE bool beats(Value a, Value b) {
    return !(Greatest ? a <= b : a >= b) && !detail::is_nan(b);
  }
  static WARPFOLD_ANYWHERE Value combine(Value a, Value b) { return beats(b, a) ? b : a; }
};

template <class Element>
using Min = Extreme<Element, false>;
template <class Element>
using Max = Extreme<Element, true>;

/// The index that ArgMin and ArgMax give for no elements.
constexpr uint64_t no_index = ~uint64_t{0};

template <class T>
struct alignas(16) Indexed {
  T value;
  uint64_t index;
};

template <class ElementType, bool Greatest>
struct ArgExtreme {
  using Element = ElementType;
  using Order = Extreme<Element, Greatest>;
  using Value = Indexed<typename Order::Value>;

  static WARPFOLD_ANYWHERE Value identity() { return {Order::identity(), no_index}; }
  static WARPFOLD_ANYWHERE Value load(Element x, size_t index) {
    return {Order::load(x, index), index};
  }
  static WARPFOLD_ANYWHERE Value load(Value partial, size_t /*index*/) { return partial; }
  static WARPFOLD_ANYWHERE Value combine(Value a, Value b) {
    const bool second =
        b.index < a.index ? !Order::beats(a.value, b.value) : Order::beats(b.value, a.value);
    return {second ? b.value : a.value, second ? b.index : a.index};
  }
};

template <class Element>
using ArgMin = ArgExtreme<Element, false>;
template <class Element>
using ArgMax = ArgExtreme<Element, true>;

}  // namespace warpfold
