// From the Values of threads to that of a warp and of a block.
#pragma once

#include <warpfold/detail/thread_folds.cuh>

namespace warpfold::detail {

constexpr unsigned whole_warp = 0xffffffff;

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

// The statistics agree on one scale for the whole warp, after which plain additions are left.

template <class Real>
__device__ __forceinline__ Scaled<Real> add_in_warp(Scaled<Real> own) {
  const int k = static_cast<int>(0x10000 - least_in_warp(0x10000 - own.power()));
  const Real scaled = own.sum.high * power_of_two<Real>(own.power() - k);
  return {RunningSum<Real>::of(fold_warp(Sum<Real>{}, scaled)), k};
}

template <class Element, class Real>
__device__ __forceinline__ Scaled<Real> fold_warp(Mean<Element, false>, Scaled<Real> own) {
  return add_in_warp(own);
}

template <class Element, class Real>
__device__ __forceinline__ Scaled<Real> fold_warp(Norm<Element, false>, Scaled<Real> own) {
  return add_in_warp(own);
}

template <class Element, class Value>
__device__ __forceinline__ Value fold_warp(LogSumExp<Element> op, Value own) {
  using Real = RealOf<Element>;
  const Real shift = fold_warp(Max<Real>{}, own.shift);
  return {shift,
          RunningSum<Real>::of(fold_warp(Sum<Real>{}, own.sum.high * op.term(own.shift, shift)))};
}

/// The mean of all, as a step from that of the largest part, and then the deviations from it.
template <class Element, class Value>
__device__ __forceinline__ Value fold_warp(Variance<Element, false> op, Value own) {
  using Real = RealOf<Element>;
  const auto weight = static_cast<Real>(uint64_t{own.count});
  const unsigned rank = ~__float_as_uint(static_cast<float>(weight)) & ~31U;  // room for the lane
  const unsigned largest = least_in_warp(rank | threadIdx.x % 32) % 32;
  const auto from = shuffle(own.mean, largest);
  const uint64_t count = fold_warp(Sum<uint64_t>{}, uint64_t{own.count});
  const Real gap = (own.mean.high - from.high) + (own.mean.low - from.low);
  const Real step =
      fold_warp(Sum<Real>{}, weight > 0 ? gap * (weight / static_cast<Real>(count)) : 0);
  const auto between = Scaled<Real>::square_of(weight > 0 ? gap - step : 0, weight);
  return op.pack(count, from.plus({step, 0}), add_in_warp(op.squares_of(own).plus(between)));
}

/// Thread 0 gets the result. The block is whole warps.
template <class Op>
__device__ __forceinline__ typename Op::Value fold_block(typename Op::Value value) {
  __shared__ Shared<typename Op::Value, 32> of_warp;
  __syncwarp();  // shuffles are very slow in a warp that a loop has left divided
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
