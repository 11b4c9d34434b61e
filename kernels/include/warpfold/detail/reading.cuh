// Reading one whole array with a grid of threads.
#pragma once

#include <warpfold/detail/sizes.cuh>
#include <warpfold/detail/vectors.cuh>

namespace warpfold::detail {

/// With the body on a cache line, no two warps want the same sector, wherever the input starts.
/// The smallest block has a thread for each loose element.
template <class T>
using LineSplit = Split<T, 128>;

/// Each byte is read once, so it is kept out of L1. It is also the first to be evicted from L2.
__device__ __forceinline__ uint4 load_streaming(const void* address) {
  uint4 x;
  asm volatile("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w)
               : "l"(address));
  return x;
}

__device__ __forceinline__ size_t threads_in_grid() {
  return gridDim.x * blockDim.x;
}

/// Calls take(vector, v) for those of the vectors first, first + stride, ... that exist, `Loads` at
/// the most and in rising order. All the loads are in flight before the first is used.
template <unsigned Loads, class T, class Index, class Take>
__device__ __forceinline__ void read_round(const LineSplit<T>& split, Index first, Index stride,
                                           Take take) {
  const auto vectors = static_cast<Index>(split.vectors);
  uint4 loaded[Loads] = {};  // as words: the compiler would keep bytes in a register each
#pragma unroll
  for (unsigned k = 0; k < Loads; ++k) {
    if (const Index v = first + k * stride; v < vectors) {
      loaded[k] = load_streaming(split.body + v);
    }
  }
#pragma unroll
  for (unsigned k = 0; k < Loads; ++k) {
    if (const Index v = first + k * stride; v < vectors) {
      Vector<T> vector;
      memcpy(&vector, &loaded[k], sizeof vector);
      take(vector, v);
    }
  }
}

/// The same for all of this thread's vectors.
template <unsigned Loads, class T, class Take>
__device__ __forceinline__ void read_all(const LineSplit<T>& split, Take take) {
#pragma unroll 1
  for (size_t v = blockIdx.x * blockDim.x + threadIdx.x; v < split.vectors;
       v += Loads * threads_in_grid()) {
    read_round<Loads>(split, v, threads_in_grid(), take);
  }
}

}  // namespace warpfold::detail
