// atomic_combine(Op{}, target, x) makes *target = Op::combine(*target, x) in one indivisible step.
#pragma once

#include "common/lesson.cuh"

// The integer types of a value's size, as the atomic functions name them.
template <size_t Bytes>
struct Word {
  using Signed = int;
  using Unsigned = unsigned;
};
template <>
struct Word<8> {
  using Signed = long long;
  using Unsigned = unsigned long long;
};

template <class To, class From>
__device__ To same_bits(From x) {
  To y;
  memcpy(&y, &x, sizeof y);
  return y;
}

template <class Element, class T>
__device__ void atomic_combine(Sum<Element, T>, T* target, T x) {
  using Unsigned = typename Word<sizeof(T)>::Unsigned;
  if constexpr (is_integer<T>) {
    atomicAdd(reinterpret_cast<Unsigned*>(target), static_cast<Unsigned>(x));
  } else {
    atomicAdd(target, x);
  }
}

// There is no atomic multiply: try again until no other thread got in between.
template <class Element, class T>
__device__ void atomic_combine(Product<Element, T>, T* target, T x) {
  using Unsigned = typename Word<sizeof(T)>::Unsigned;
  Unsigned seen = same_bits<Unsigned>(T{1});
  for (Unsigned assumed = ~seen; assumed != seen;) {
    assumed = seen;
    const T product = Product<Element, T>::combine(same_bits<T>(assumed), x);
    seen = atomicCAS(reinterpret_cast<Unsigned*>(target), assumed, same_bits<Unsigned>(product));
  }
}

template <bool Greatest, class Integer>
__device__ void atomic_extreme(void* target, Integer x) {
  Greatest ? atomicMax(static_cast<Integer*>(target), x)
           : atomicMin(static_cast<Integer*>(target), x);
}

// Only integers have an atomic minimum and maximum. But positive floats order as their bits do, and
// negative ones in reverse. NaN is given the bits that beat all others.
template <class Element, bool Greatest, class T>
__device__ void atomic_combine(Extreme<Element, Greatest>, T* target, T x) {
  using Signed = typename Word<sizeof(T)>::Signed;
  using Unsigned = typename Word<sizeof(T)>::Unsigned;
  const Unsigned bits = x != x ? ~Unsigned{0} >> (Greatest ? 1 : 0) : same_bits<Unsigned>(x);
  if constexpr (static_cast<T>(-1) > 0) {
    atomic_extreme<Greatest>(target, bits);
  } else if (is_integer<T> || static_cast<Signed>(bits) >= 0) {
    atomic_extreme<Greatest>(target, static_cast<Signed>(bits));
  } else {
    atomic_extreme<!Greatest>(target, bits);
  }
}

template <class Op, unsigned Inputs, class T>
__device__ void atomic_combine(Transformed<Op, Inputs>, Partial<T>* target, Partial<T> x) {
  atomic_combine(Op{}, &target->value, x.value);
}
