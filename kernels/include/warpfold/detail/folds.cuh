// From a vector to a thread, a warp and a block.
#pragma once

#include <warpfold/detail/reading.cuh>

namespace warpfold::detail {

constexpr unsigned whole_warp = 0xffffffff;

template <class Op>
__device__ __forceinline__ typename Op::Value combine(Op, typename Op::Value a,
                                                      typename Op::Value b) {
  return Op::combine(a, b);
}

#if __CUDA_ARCH__ >= 800
// One instruction where there would be two comparisons and a choice.
template <class Element, bool Greatest>
__device__ __forceinline__ auto combine(Extreme<Element, Greatest>,
                                        typename Extreme<Element, Greatest>::Value a,
                                        typename Extreme<Element, Greatest>::Value b) {
  if constexpr (sizeof(a) == 4 && !is_integer<decltype(a)>) {
    if constexpr (Greatest) {
      asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    } else {
      asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    }
    return a;
  } else {
    return Extreme<Element, Greatest>::combine(a, b);
  }
}
#endif

/// As a tree, which is shorter than a chain and rounds less. `i` is the index of x[0].
template <class Op, unsigned Count, class Element, class... Second>
__device__ __forceinline__ typename Op::Value fold_elements(const Element* x, size_t i,
                                                            Second... second) {
  if constexpr (Count == 1) {
    return Op::load(*x, second[i]..., i);
  } else {
    return combine(Op{}, fold_elements<Op, Count / 2>(x, i, second...),
                   fold_elements<Op, Count / 2>(x + Count / 2, i + Count / 2, second...));
  }
}

template <class Op, class Element, class... Second>
__device__ __forceinline__ typename Op::Value fold_vector(Op, const Vector<Element>& x, size_t i,
                                                          Second... second) {
  return fold_elements<Op, Vector<Element>::size>(x.item, i, second...);
}

/// A dot product with ones adds four bytes at once.
__device__ __forceinline__ uint64_t fold_vector(Sum<uint8_t>, const Vector<uint8_t>& x, size_t) {
  unsigned word[4];
  memcpy(word, &x, sizeof word);
  unsigned total = 0;
#pragma unroll
  for (const unsigned bytes : word) {
    total = __dp4a(bytes, 0x01010101U, total);
  }
  return total;
}

/// What one thread has seen so far.
template <class Op>
struct ThreadFold {
  using Element = typename Op::Element;

  template <class... Second>
  __device__ void take(const Vector<Element>& vector, size_t /*v*/, size_t i, Second... second) {
    value = combine(Op{}, value, fold_vector(Op{}, vector, i, second...));
  }
  __device__ typename Op::Value result(const LineSplit<Element>& /*split*/) const { return value; }

  typename Op::Value value = Op::identity();
};

/// Carrying an index beside each element would cost more than reading it. So a thread keeps only
/// its best vector, and looks inside that at the end. Vectors come in rising order: the first best
/// stays.
template <class Element, bool Greatest>
struct ThreadFold<ArgExtreme<Element, Greatest>> {
  using Order = Extreme<Element, Greatest>;

  __device__ void take(const Vector<Element>& vector, size_t v, size_t i) {
    const auto candidate = fold_vector(Order{}, vector, i);
    if (Order::beats(candidate, best) || best_v == no_index) {
      best = candidate;
      best_v = v;
      best_vector = vector;
    }
  }

  __device__ Indexed<typename Order::Value> result(const LineSplit<Element>& split) const {
    unsigned place = Vector<Element>::size - 1;
#pragma unroll
    for (int k = Vector<Element>::size - 2; k >= 0; --k) {
      place = Order::beats(best, Order::load(best_vector.item[k], 0)) ? place : k;
    }
    return {best, best_v == no_index ? no_index : split.index_of(best_v) + place};
  }

  typename Order::Value best = Order::identity();
  uint64_t best_v = no_index;
  Vector<Element> best_vector{};
};

/// Every lane gets the result.
template <class Op>
__device__ __forceinline__ typename Op::Value fold_warp(Op, typename Op::Value value) {
#pragma unroll
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    value = combine(Op{}, value, __shfl_xor_sync(whole_warp, value, distance));
  }
  return value;
}

__device__ __forceinline__ uint32_t least_in_warp(uint32_t x) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(whole_warp, x);
#else
  return fold_warp(Min<uint8_t>{}, x);  // which compares 32 bits
#endif
}

/// The best value first, and then the lowest index among the lanes that have it.
template <class Element, bool Greatest, class T>
__device__ __forceinline__ Indexed<T> fold_warp(ArgExtreme<Element, Greatest>, Indexed<T> own) {
  using Order = Extreme<Element, Greatest>;
  const T best = fold_warp(Order{}, own.value);
  const uint64_t index = Order::beats(best, own.value) ? no_index : own.index;
  const uint32_t high = least_in_warp(static_cast<uint32_t>(index >> 32));
  const uint32_t low = least_in_warp(index >> 32 == high ? static_cast<uint32_t>(index) : ~0U);
  return {best, uint64_t{high} << 32 | low};
}

/// Thread 0 gets the result. The block is whole warps.
template <class Op>
__device__ __forceinline__ typename Op::Value fold_block(typename Op::Value value) {
  alignas(16) __shared__ typename Op::Value of_warp[32];
  value = fold_warp(Op{}, value);
  if (threadIdx.x % 32 == 0) {
    of_warp[threadIdx.x / 32] = value;
  }
  __syncthreads();
  if (blockDim.x == min_block) {
    // Eight values in a row take one thread less time than five rounds of shuffles.
    if (threadIdx.x == 0) {
#pragma unroll
      for (unsigned warp = 1; warp < min_block / 32; ++warp) {
        value = combine(Op{}, value, of_warp[warp]);
      }
    }
  } else if (threadIdx.x < 32) {
    value = fold_warp(Op{}, threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : Op::identity());
  }
  return value;
}

}  // namespace warpfold::detail
