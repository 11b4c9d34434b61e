// The loop that every kernel of the library reads its input with.
#pragma once

#include <warpfold/detail/vectors.cuh>

#ifndef WARPFOLD_LOAD
#define WARPFOLD_LOAD "ld.global.nc.L1::no_allocate"
#endif

namespace warpfold::detail {

/// Each byte is read once, so it is kept out of L1.
template <class T>
__device__ __forceinline__ Vector<T> load_streaming(const Vector<T>* address) {
  uint32_t word[4];
  asm volatile(WARPFOLD_LOAD ".v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(word[0]), "=r"(word[1]), "=r"(word[2]), "=r"(word[3])
               : "l"(address));
  Vector<T> vector;
  memcpy(&vector, word, sizeof vector);
  return vector;
}

/// Calls take(vector, v) for this thread's vectors of the tile that starts at vector `first`, in
/// rising order. All the loads are in flight before the first is used.
template <unsigned Loads, class T, class Take>
__device__ __forceinline__ void read_tile(const Split<T>& split, size_t first, Take take) {
  const size_t v = first + threadIdx.x;
  Vector<T> vector[Loads];
#pragma unroll
  for (unsigned k = 0; k < Loads; ++k) {
    if (v + k * blockDim.x < split.vectors) {
      vector[k] = load_streaming(split.body + v + k * blockDim.x);
    }
  }
#pragma unroll
  for (unsigned k = 0; k < Loads; ++k) {
    if (v + k * blockDim.x < split.vectors) {
      take(vector[k], v + k * blockDim.x);
    }
  }
}

/// The same for all of this block's tiles. The grid moves through memory as one front.
template <unsigned Loads, class T, class Take>
__device__ __forceinline__ void read_tiles(const Split<T>& split, Take take) {
  const size_t tile = Loads * blockDim.x;
#pragma unroll 1
  for (size_t first = blockIdx.x * tile; first < split.vectors; first += gridDim.x * tile) {
    read_tile<Loads>(split, first, take);
  }
}

}  // namespace warpfold::detail
