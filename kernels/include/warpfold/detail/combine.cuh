// combine(Op{}, a, b) is Op::combine(a, b), in fewer instructions where the GPU has better ones.
// Comparisons of floats are written in PTX, so that --use_fast_math cannot make subnormals equal.
#pragma once

#include <warpfold/statistics.cuh>

namespace warpfold::detail {

// On other GPUs than the A100, the H100, the B200 and their kin, FP64 is 32 or 64 times slower than
// FP32.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr bool has_fast_doubles = true;
#else
constexpr bool has_fast_doubles = false;
#endif

template <class T>
constexpr bool is_single = sizeof(T) == 4 && !is_integer<T>;

template <class Element, bool Greatest, class T>
__device__ __forceinline__ bool beats(Extreme<Element, Greatest>, T a, T b) {
  if constexpr (is_single<T>) {
    unsigned better;
    asm("{ .reg .pred p; setp.num.f32 p, %3, %3; setp.ltu.and.f32 p, %1, %2, p;"
        " selp.u32 %0, 1, 0, p; }"
        : "=r"(better)
        : "f"(Greatest ? b : a), "f"(Greatest ? a : b), "f"(b));
    return better != 0;
  } else {
    return Extreme<Element, Greatest>::beats(a, b);
  }
}

template <class Op, class Value>
__device__ __forceinline__ Value combine(Op, Value a, Value b) {
  return Op::combine(a, b);
}

template <class Element, bool Greatest, class T>
__device__ __forceinline__ T combine(Extreme<Element, Greatest> order, T a, T b) {
#if __CUDA_ARCH__ >= 800
  if constexpr (is_single<T> && Greatest) {
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
  } else if constexpr (is_single<T>) {
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
  } else
#endif
  {
    return beats(order, b, a) ? b : a;
  }
}

template <class Element, bool Greatest, class Value>
__device__ __forceinline__ Value combine(ArgExtreme<Element, Greatest>, Value a, Value b) {
  const Extreme<Element, Greatest> order;
  const bool second =
      b.index < a.index ? !beats(order, a.value, b.value) : beats(order, b.value, a.value);
  return {second ? b.value : a.value, second ? b.index : a.index};
}

template <class Element, class T>
__device__ __forceinline__ T combine(AbsMax<Element>, T a, T b) {
  return combine(Max<T>{}, a, b);
}

template <class Element, class Value>
__device__ __forceinline__ Value combine(MinMax<Element>, Value a, Value b) {
  return {combine(Min<Element>{}, a.min, b.min), combine(Max<Element>{}, a.max, b.max)};
}

}  // namespace warpfold::detail
