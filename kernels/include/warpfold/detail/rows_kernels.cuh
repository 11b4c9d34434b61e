// A fold of each row of a matrix. `second` is nothing, or the pointer to a second input.
#pragma once

#include <warpfold/detail/partials.cuh>

namespace warpfold::detail {

/// A stretch of the inputs in shared memory, at the alignment that the first has in global memory.
template <class T, unsigned Count>
class RowTile {
 public:
  /// Called by the whole block before a barrier. Returns the place of the first element.
  __device__ unsigned fill(Inputs<T, Count> in, unsigned n) {
    const Split<T> split(in.data[0], n);
    const auto vectors = static_cast<unsigned>(split.vectors);
    const auto i = static_cast<unsigned>(split.index_of_loose(threadIdx.x));
    const auto loose = Batch<T, 1, Count>::load_some(in + i, threadIdx.x < split.loose);
    Elements loaded[axis_loads] = {};
#pragma unroll
    for (unsigned k = 0; k < axis_loads; ++k) {
      if (const unsigned v = threadIdx.x + k * min_block; v < vectors) {
        loaded[k] = Elements::template load<Path::streaming>(in + split.index_of(v));
      }
    }
#pragma unroll
    for (unsigned input = 0; input < Count; ++input) {
#pragma unroll
      for (unsigned k = 0; k < axis_loads; ++k) {
        if (const unsigned v = threadIdx.x + k * min_block; v < vectors) {
          vectors_[input][1 + v] = bit_cast<uint4>(loaded[k].word[input]);
        }
      }
      if (threadIdx.x < split.loose) {
        reinterpret_cast<T*>(vectors_[input])[size - split.head + i] = loose.get(0, input);
      }
    }
    return size - split.head;
  }

  /// The share of one of `lanes` threads in the `width` elements from `place` on.
  template <class Op>
  __device__ typename Op::Value fold(unsigned place, unsigned width, unsigned lane,
                                     unsigned lanes) const {
    Inputs<T, Count> row;
#pragma unroll
    for (unsigned input = 0; input < Count; ++input) {
      row.data[input] = reinterpret_cast<const T*>(vectors_[input]) + place;
    }
    const unsigned head = min((0 - place) % size, width);
    const unsigned body = (width - head) / size * size;
    ThreadFold<Op> fold;
#pragma unroll 1
    for (unsigned i = head + lane * size; i < head + body; i += lanes * size) {
      fold.take(Elements::template load<Path::shared>(row + i), i);
    }
    auto value = fold.result();
#pragma unroll 1
    for (unsigned k = lane; k < width - body; k += lanes) {
      const unsigned i = k < head ? k : k + body;
      value =
          combine(Op{}, value, Batch<T, 1, Count>::load_some(row + i, 1).template value<Op>(0, i));
    }
    return value;
  }

 private:
  using Elements = VectorBatch<T, Count>;
  static constexpr unsigned size = Elements::size;
  uint4 vectors_[Count][row_tile_bytes / 16 + 2];
};

/// A block copies `tile_rows` rows to shared memory as if they were one array, so the loads are
/// wide and coalesced whatever the width. Then `lanes` threads fold each row.
template <class Op, class... Second>
__global__ void __launch_bounds__(min_block)
    short_rows_kernel(const typename Op::Element* in, size_t width, ResultOf<Op>* out, Word*,
                      size_t rows, unsigned tile_rows, unsigned lanes, Second... second) {
  __shared__ RowTile<typename Op::Element, 1 + sizeof...(Second)> tile;
  const size_t first = size_t{blockIdx.x} * tile_rows;
  const auto count = static_cast<unsigned>(min(size_t{tile_rows}, rows - first));
  const auto length = static_cast<unsigned>(width);
  const unsigned start = tile.fill(inputs_of(in, second...) + first * width, count * length);
  __syncthreads();

  const unsigned shift = __popc(lanes - 1);
  const unsigned lane = threadIdx.x & (lanes - 1);
#pragma unroll 1
  for (unsigned pass = 0; pass < count; pass += min_block >> shift) {
    const unsigned row = pass + (threadIdx.x >> shift);
    const auto value = fold_lanes<Op>(
        tile.template fold<Op>(start + row * length, row < count ? length : 0, lane, lanes), lanes);
    if (lane == 0 && row < count) {
      out[first + row] = Finalizer<Op>::finalize(value, width);
    }
  }
}

/// With `lanes` = 32, a warp folds each row. Otherwise `parts` blocks do.
template <class Op, class... Second>
__global__ void __launch_bounds__(min_block)
    long_rows_kernel(const typename Op::Element* in, size_t width, ResultOf<Op>* out,
                     Word* workspace, size_t rows, unsigned lanes, unsigned parts,
                     Second... second) {
  const bool by_warps = lanes == 32;
  const unsigned part = blockIdx.x % parts;
  const size_t row =
      by_warps ? size_t{blockIdx.x} * (min_block / 32) + threadIdx.x / 32 : blockIdx.x / parts;
  if (row >= rows) {
    return;
  }
  const unsigned rank = by_warps ? threadIdx.x % 32 : part * min_block + threadIdx.x;
  // There must be a thread for each loose element.
  const Split<typename Op::Element> split(in + row * width, width, by_warps ? 16 : 128);
  auto value = fold_share<Op, axis_loads>(inputs_of(in, second...) + row * width, split, rank,
                                          lanes * parts);
  value = by_warps ? fold_warp(Op{}, value) : fold_block<Op>(value);

  if (parts > 1) {
    const Partials<Op> partials(workspace, gridDim.x);
    const unsigned first = blockIdx.x - part;
    if (threadIdx.x == 0) {
      partials.store(blockIdx.x, value);
    }
    if (!__syncthreads_or(threadIdx.x == 0 && partials.arrive(first, parts))) {
      return;
    }
    value = fold_block<Op>(
        partials.take(threadIdx.x, parts, min_block, [&](unsigned k) { return first + k; }));
  }
  if (rank % min_block == 0) {
    out[row] = Finalizer<Op>::finalize(value, width);
  }
}

}  // namespace warpfold::detail
