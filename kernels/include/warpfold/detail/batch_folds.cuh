// fold_batch(Op{}, batch, index_of) is the Value of all the elements of a batch. index_of(k) is the
// index of element k. The statistics scale a whole batch at once, and so combine() once for it.
#pragma once

#include <warpfold/detail/batch.cuh>
#include <warpfold/detail/combine.cuh>

namespace warpfold::detail {

/// Of leaf(First) and the next Count - 1. A tree is shorter than a chain, and rounds less.
template <class Op, unsigned Count, unsigned First = 0, class Leaf>
__device__ __forceinline__ typename Op::Value fold_tree(Leaf leaf) {
  if constexpr (Count == 1) {
    return leaf(First);
  } else {
    return combine(Op{}, fold_tree<Op, Count / 2, First>(leaf),
                   fold_tree<Op, Count / 2, First + Count / 2>(leaf));
  }
}

template <class Op, class Elements, class IndexOf>
__device__ __forceinline__ typename Op::Value fold_batch(Op, const Elements& x, IndexOf index_of) {
  return fold_tree<Op, Elements::size>(
      [&](unsigned k) { return x.template value<Op>(k, index_of(k)); });
}

/// Whether a fold gains from larger batches than one vector.
template <class Op>
constexpr bool scales_batches = false;
template <class Element>
constexpr bool scales_batches<Mean<Element>> = !has_integers<Element>;
template <class Element>
constexpr bool scales_batches<Norm<Element>> = !has_integers<Element>;
template <class Element>
constexpr bool scales_batches<Variance<Element>> = !has_integers<Element>;
template <class Element>
constexpr bool scales_batches<LogSumExp<Element>> = true;

/// A batch as floats or doubles.
template <class Real, unsigned Size>
struct Reals {
  template <class Elements>
  __device__ explicit Reals(const Elements& batch) {
#pragma unroll
    for (unsigned k = 0; k < Size; ++k) {
      x[k] = convert<Real>(batch.get(k));
    }
  }

  template <class Term>
  __device__ Real sum(Term term) const {
    return fold_tree<Sum<Real>, Size>([&](unsigned k) { return term(x[k]); });
  }
  template <class Term>
  __device__ Real greatest(Term term) const {
    return fold_tree<Max<Real>, Size>([&](unsigned k) { return term(x[k]); });
  }
  /// Of the greatest magnitude.
  __device__ int exponent() const {
    return exponent_of(greatest([](Real each) { return magnitude(each); }));
  }

  Real x[Size];
};

/// One dp4a instruction multiplies four pairs of bytes and adds them up. `other` gives the words to
/// multiply the first input by.
template <class T, unsigned Size, unsigned Count, class Other>
__device__ __forceinline__ auto dot_of_bytes(const Batch<T, Size, Count>& x, Other other) {
  using Total = typename Traits<T>::Ordered;
  Total total = 0;
#pragma unroll
  for (unsigned k = 0; k < (Size + 3) / 4; ++k) {
    total = __dp4a(static_cast<Total>(x.word[0][k]), static_cast<Total>(other(k)), total);
  }
  return total;
}

template <class Elements>
__device__ __forceinline__ auto sum_of_bytes(const Elements& x) {
  return dot_of_bytes(x, [](unsigned) { return 0x01010101U; });
}

/// With the last input, which is the first again if there is only one.
template <class T, unsigned Size, unsigned Count>
__device__ __forceinline__ auto products_of_bytes(const Batch<T, Size, Count>& x) {
  return dot_of_bytes(x, [&](unsigned k) { return x.word[Count - 1][k]; });
}

// The last parameter of each overload below limits it to some element types.
template <bool Condition>
struct Only {};
template <>
struct Only<true> {
  using Type = int;
};
template <class T>
using ForBytes = typename Only<has_integers<T> && sizeof(T) == 1>::Type;
template <class T>
using ForFloats = typename Only<!has_integers<T>>::Type;

template <class T, class Elements, class IndexOf, ForBytes<T> = 0>
__device__ __forceinline__ typename Sum<T>::Value fold_batch(Sum<T>, const Elements& x, IndexOf) {
  return sum_of_bytes(x);
}

template <class T, class Elements, class IndexOf, ForBytes<T> = 0>
__device__ __forceinline__ typename Sum<T>::Value fold_batch(SumSquares<T>, const Elements& x,
                                                             IndexOf) {
  return products_of_bytes(x);
}

template <class T, class Elements, class IndexOf, ForBytes<T> = 0>
__device__ __forceinline__ typename Sum<T>::Value fold_batch(Dot<T>, const Elements& x, IndexOf) {
  return products_of_bytes(x);
}

template <class T, class Elements, class IndexOf, ForBytes<T> = 0>
__device__ __forceinline__ Int128 fold_batch(Mean<T, true>, const Elements& x, IndexOf) {
  return Int128::of(sum_of_bytes(x));
}

template <class T, class Elements, class IndexOf, ForBytes<T> = 0>
__device__ __forceinline__ Int128 fold_batch(Norm<T, true>, const Elements& x, IndexOf) {
  return Int128::of(products_of_bytes(x));
}

template <class T, class Elements, class IndexOf, ForBytes<T> = 0>
__device__ __forceinline__ auto fold_batch(Variance<T, true>, const Elements& x, IndexOf) {
  return typename Variance<T>::Value{Int128::of(sum_of_bytes(x)), Int128::of(products_of_bytes(x))};
}

template <class T, class Elements, class IndexOf, ForFloats<T> = 0>
__device__ __forceinline__ auto fold_batch(Mean<T, false>, const Elements& batch, IndexOf) {
  using Real = RealOf<T>;
  const Reals<Real, Elements::size> x(batch);
  const int k = x.exponent();
  const Real scale = power_of_two<Real>(-k);
  return Scaled<Real>{RunningSum<Real>::of(x.sum([&](Real each) { return each * scale; })), k};
}

template <class T, class Elements, class IndexOf, ForFloats<T> = 0>
__device__ __forceinline__ auto fold_batch(Norm<T, false>, const Elements& batch, IndexOf) {
  using Real = RealOf<T>;
  const Reals<Real, Elements::size> x(batch);
  const int k = x.exponent();
  const Real scale = power_of_two<Real>(-k);
  const Real squares = x.sum([&](Real each) { return (each * scale) * (each * scale); });
  return Scaled<Real>{RunningSum<Real>::of(squares), 2 * k};
}

/// Two passes over the registers, on the differences from the first element.
template <class T, class Elements, class IndexOf, ForFloats<T> = 0>
__device__ __forceinline__ auto fold_batch(Variance<T, false>, const Elements& batch, IndexOf) {
  using Op = Variance<T>;
  using Real = RealOf<T>;
  const Reals<Real, Elements::size> x(batch);
  const int k = x.exponent();
  const Real scale = power_of_two<Real>(-k);
  const Real first = x.x[0] * scale;
  const auto difference = [&](Real each) { return fma(each, scale, -first); };
  const Real mean = x.sum(difference) * (Real{1} / Elements::size);
  const Real squares =
      x.sum([&](Real each) { return (difference(each) - mean) * (difference(each) - mean); });
  return Op::pack(
      Elements::size,
      Op::Centre::sum_of(x.x[0] * Op::shrink, mean * Op::shrink * power_of_two<Real>(k)),
      {RunningSum<Real>::of(squares * (Op::shrink * Op::shrink)), 2 * k});
}

/// Its error grows with -x, but such terms weigh little in a sum whose greatest is near 1.
__device__ __forceinline__ float quick_exponential(float x) {
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(x) : "f"(x * 1.44269504F));
  return x;
}
__device__ __forceinline__ double quick_exponential(double x) {
  return exp(x);
}

template <class T, class Elements, class IndexOf>
__device__ __forceinline__ auto fold_batch(LogSumExp<T>, const Elements& batch, IndexOf) {
  using Real = RealOf<T>;
  const Reals<Real, Elements::size> x(batch);
  const Real shift = nearest_integer(x.greatest([](Real each) { return each; }));
  const Real finite = is_finite(shift) ? shift : 0;  // an infinite shift is the result already
  const Real sum = x.sum([&](Real each) { return quick_exponential(each - finite); });
  return typename LogSumExp<T>::Value{shift, RunningSum<Real>::of(sum)};
}

}  // namespace warpfold::detail
