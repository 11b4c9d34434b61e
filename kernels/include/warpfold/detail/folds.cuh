// From a vector to a thread, a warp and a block.
#pragma once

#include <warpfold/detail/mailbox.cuh>
#include <warpfold/detail/vectors.cuh>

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

/// As a tree, which is shorter than a chain and rounds less.
template <class Op, unsigned Count = Vector<typename Op::Element>::size>
__device__ __forceinline__ typename Op::Value fold_elements(const typename Op::Element* x) {
  if constexpr (Count == 1) {
    return Op::load(*x, 0);
  } else {
    return combine(Op{}, fold_elements<Op, Count / 2>(x),
                   fold_elements<Op, Count / 2>(x + Count / 2));
  }
}

template <class Op>
__device__ __forceinline__ typename Op::Value fold_vector(Op,
                                                          const Vector<typename Op::Element>& x) {
  return fold_elements<Op>(x.item);
}

/// A dot product with ones adds four bytes at once.
__device__ __forceinline__ uint64_t fold_vector(Sum<uint8_t>, const Vector<uint8_t>& x) {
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

  __device__ void take(const Vector<Element>& vector, size_t /*v*/) {
    value = combine(Op{}, value, fold_vector(Op{}, vector));
  }
  __device__ typename Op::Value result(const Split<Element>& /*split*/) const { return value; }

  typename Op::Value value = Op::identity();
};

/// Carrying an index beside each element would cost more than reading it. So a thread keeps only
/// its best vector, and looks inside that at the end. Vectors come in rising order: the first best
/// stays.
template <class Element, bool Greatest>
struct ThreadFold<ArgExtreme<Element, Greatest>> {
  using Order = Extreme<Element, Greatest>;

  __device__ void take(const Vector<Element>& vector, size_t v) {
    const auto candidate = fold_vector(Order{}, vector);
    if (Order::beats(candidate, best) || best_v == no_index) {
      best = candidate;
      best_v = v;
      best_vector = vector;
    }
  }

  __device__ Indexed<typename Order::Value> result(const Split<Element>& split) const {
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
__device__ __forceinline__ typename Op::Value fold_warp(typename Op::Value value) {
  using Value = typename Op::Value;
#pragma unroll(sizeof(Value) == 4 ? 5 : 1)
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    Pieces<Value> other(value);
#pragma unroll
    for (uint32_t& piece : other.piece) {
      piece = __shfl_xor_sync(whole_warp, piece, distance);
    }
    value = combine(Op{}, value, other.join());
  }
  return value;
}

/// Thread 0 gets the result. The block is whole warps.
template <class Op>
__device__ __forceinline__ typename Op::Value fold_block(typename Op::Value value) {
  __shared__ typename Op::Value of_warp[32];
  value = fold_warp<Op>(value);
  if (threadIdx.x % 32 == 0) {
    of_warp[threadIdx.x / 32] = value;
  }
  __syncthreads();
  if (threadIdx.x < 32) {
    value = fold_warp<Op>(threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : Op::identity());
  }
  return value;
}

}  // namespace warpfold::detail
