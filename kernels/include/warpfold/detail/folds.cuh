// From a vector to a thread, a warp and a block.
#pragma once

#include <warpfold/detail/batch_folds.cuh>

namespace warpfold::detail {

constexpr unsigned whole_warp = 0xffffffff;

/// What one thread has seen so far.
template <class Op>
struct ThreadFold {
  static_assert(sizeof(typename Op::Value) <= max_value_bytes, "a Value has at most 128 bytes");

  /// `i` is the index of the vector's first element.
  template <class Elements>
  __device__ void take(const Elements& vector, size_t i) {
    value = combine(Op{}, value, fold_batch(Op{}, vector, [&](unsigned k) { return i + k; }));
  }
  __device__ typename Op::Value result() const { return value; }

  typename Op::Value value = Op::identity();
};

/// Carrying an index beside each element would cost more than reading it. So a thread keeps only
/// its best vector, and looks inside that at the end. Vectors come in rising order: the first best
/// stays.
template <class Element, bool Greatest>
struct ThreadFold<ArgExtreme<Element, Greatest>> {
  using Order = Extreme<Element, Greatest>;
  using Elements = VectorBatch<Element, 1>;

  __device__ void take(const Elements& vector, size_t i) {
    const auto candidate = fold_batch(Order{}, vector, [](unsigned) { return 0; });
    if (beats(Order{}, candidate, best) || static_cast<int64_t>(best_i) < 0) {
      best = candidate;
      best_i = i;
      best_vector = vector;
    }
  }

  __device__ Indexed<typename Order::Value> result() const {
    unsigned place = Elements::size - 1;
#pragma unroll
    for (int k = Elements::size - 2; k >= 0; --k) {
      place = beats(Order{}, best, Order::load(best_vector.get(k), 0)) ? place : k;
    }
    return {best, best_i == no_index ? no_index : best_i + place};
  }

  typename Order::Value best = Order::identity();
  uint64_t best_i = no_index;
  Elements best_vector{};
};

/// Takes those of the vectors first, first + stride, ... that exist, `Loads` at the most. All the
/// loads are in flight before the first is used. `split` is of the first input.
template <unsigned Loads, class Op, class T, unsigned Count, class Parts, class Index>
__device__ __forceinline__ void fold_round(ThreadFold<Op>& fold, Inputs<T, Count> in,
                                           const Parts& split, Index first, Index stride) {
  const auto vectors = static_cast<Index>(split.vectors);
  const Inputs<T, Count> body = in + split.head;
  VectorBatch<T, Count> loaded[Loads] = {};
#pragma unroll
  for (unsigned k = 0; k < Loads; ++k) {
    if (const Index v = first + k * stride; v < vectors) {
      loaded[k] =
          VectorBatch<T, Count>::template load<Path::streaming>(body + size_t{v} * Vector<T>::size);
    }
  }
  if constexpr (scales_batches<Op>) {
    if (first + (Loads - 1) * stride < vectors) {
      fold.take(bit_cast<Batch<T, Loads * Vector<T>::size>>(loaded), 0);
      return;
    }
  }
#pragma unroll
  for (unsigned k = 0; k < Loads; ++k) {
    if (const Index v = first + k * stride; v < vectors) {
      fold.take(loaded[k], split.index_of(v));
    }
  }
}

/// The share of thread `rank` among `threads`: every so many vectors, and one loose element.
template <class Op, unsigned Loads, class T, unsigned Count, class Parts>
__device__ __forceinline__ typename Op::Value fold_share(Inputs<T, Count> in, const Parts& split,
                                                         size_t rank, size_t threads) {
  const size_t i = split.index_of_loose(rank);
  const auto loose = Batch<T, 1, Count>::load_some(in + i, rank < split.loose);
  ThreadFold<Op> fold;
#pragma unroll 1
  for (size_t v = rank; v < split.vectors; v += Loads * threads) {
    fold_round<Loads>(fold, in, split, v, threads);
  }
  return rank < split.loose ? combine(Op{}, fold.result(), loose.template value<Op>(0, i))
                            : fold.result();
}

template <class T>
__device__ __forceinline__ T shuffle(T x, unsigned lane) {
  return map_words(x, [&](unsigned word) { return __shfl_sync(whole_warp, word, lane); });
}

template <class T>
__device__ __forceinline__ T shuffle_xor(T x, unsigned distance) {
  return map_words(x, [&](unsigned word) { return __shfl_xor_sync(whole_warp, word, distance); });
}

/// Within each group of `lanes` neighbours, a power of two. Every lane gets its group's result.
template <class Op>
__device__ __forceinline__ typename Op::Value fold_lanes(typename Op::Value value, unsigned lanes) {
#pragma unroll 1
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
    value = combine(Op{}, value, shuffle_xor(value, distance));
  }
  return value;
}

/// Every lane gets the result.
template <class Op, class Value>
__device__ __forceinline__ Value fold_warp(Op, Value value) {
  if constexpr (sizeof(Value) > 8) {
    return fold_lanes<Op>(value, 32);  // five copies of a long combine() would take long to fetch
  } else {
#pragma unroll
    for (unsigned distance = 16; distance > 0; distance /= 2) {
      value = combine(Op{}, value, shuffle_xor(value, distance));
    }
    return value;
  }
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
  const uint64_t index = beats(Order{}, best, own.value) ? no_index : own.index;
  const uint32_t high = least_in_warp(static_cast<uint32_t>(index >> 32));
  const uint32_t low = least_in_warp(index >> 32 == high ? static_cast<uint32_t>(index) : ~0U);
  return {best, uint64_t{high} << 32 | low};
}

/// Thread 0 gets the result. The block is whole warps.
template <class Op>
__device__ __forceinline__ typename Op::Value fold_block(typename Op::Value value) {
  __shared__ Shared<typename Op::Value, 32> of_warp;
  value = fold_warp(Op{}, value);
  if (threadIdx.x % 32 == 0) {
    of_warp[threadIdx.x / 32] = value;
  }
  __syncthreads();
  if (sizeof value <= 8 && blockDim.x == min_block) {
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
