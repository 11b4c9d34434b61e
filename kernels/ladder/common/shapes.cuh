// What the lesson kernels for rows, columns and segments share.
#pragma once

#include "common/lesson.cuh"

// Lets a struct, such as a variance's partial result, travel between lanes.
template <class T>
  requires __is_class
(T)
    // NOLINTNEXTLINE(readability-identifier-naming): an overload of CUDA's own
    __device__ T __shfl_down_sync(unsigned mask, T x, unsigned distance) {
  return warpfold::detail::map_words(
      x, [=](unsigned w) { return __shfl_down_sync(mask, w, distance); });
}

// Lane 0 gets the result of the warp.
template <class Op, class T>
__device__ T fold_warp(T value) {
  for (int d = warpSize / 2; d > 0; d /= 2) {
    value = Op::combine(value, __shfl_down_sync(all_lanes, value, d));
  }
  return value;
}

// The output for a partial result of n elements. For a mean, this is where it divides.
template <class Op>
__device__ ResultOf<Op> result_of(typename Op::Value value, size_t n) {
  return Finalizer<Op>::finalize(value, n);
}

// An operation with two inputs, as one with one. The second input follows the first.
template <class In>
__device__ size_t input_length;

template <class In>
__global__ void set_input_length(size_t n) {
  input_length<In> = n;
}

template <class Op, class In = typename Op::Element>
struct Paired : Op {
  static __device__ typename Op::Value load(const In& x, size_t i) {
    return Op::load(x, (&x)[input_length<In>], i);
  }
};

// Runs after column-tile if it cut the rows into bands. A warp combines those of one column.
template <class Op>
__global__ void join_bands(const typename Op::Value* partials, ResultOf<Op>* out, size_t outputs,
                           size_t rows, size_t bands) {
  const size_t o = (blockIdx.x * size_t{blockDim.x} + threadIdx.x) / 32;
  if (o >= outputs) {
    return;
  }
  auto value = Op::identity();
  for (size_t band = threadIdx.x % 32; band < bands; band += 32) {
    value = Op::combine(value, partials[band * outputs + o]);
  }
  value = fold_warp<Op>(value);
  if (threadIdx.x % 32 == 0) {
    out[o] = result_of<Op>(value, rows);
  }
}

// A binary search for how many segments start before element i.
__device__ inline size_t segments_before(const size_t* offsets, size_t segments, size_t i) {
  size_t low = 0;
  for (size_t high = segments; low < high;) {
    const size_t middle = (low + high) / 2;
    if (offsets[middle] < i) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Runs after segment-tile. A warp finishes the segment that starts in its tile and runs past it.
template <class Op>
__global__ void join_tiles(const size_t* offsets, const typename Op::Value* heads,
                           const typename Op::Value* tails, ResultOf<Op>* out, size_t segments,
                           size_t tile) {
  const size_t warp = (blockIdx.x * size_t{blockDim.x} + threadIdx.x) / 32;
  const unsigned lane = threadIdx.x % 32;
  const size_t after = segments_before(offsets, segments, (warp + 1) * tile);
  if (after == 0 || offsets[after - 1] < warp * tile || offsets[after] <= (warp + 1) * tile) {
    return;
  }
  auto value = lane == 0 ? heads[warp] : Op::identity();
  for (size_t later = warp + 1 + lane; later * tile < offsets[after]; later += 32) {
    value = Op::combine(value, tails[later]);
  }
  value = fold_warp<Op>(value);
  if (lane == 0) {
    out[after - 1] = result_of<Op>(value, offsets[after] - offsets[after - 1]);
  }
}
