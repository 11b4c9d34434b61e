// A fold of each row of a matrix, or along any short axis. `second` is nothing, or the pointer to a
// second input.
#pragma once

#include <warpfold/detail/reduce_kernel.cuh>

namespace warpfold::detail {

/// A stretch of the inputs in shared memory, at the alignment that the first has in global memory.
template <class T, unsigned Count>
class RowTile {
 public:
  /// Called by the whole block before a barrier. Returns the place of the first element.
  __device__ unsigned fill(Inputs<T, Count> in, unsigned n) {
    const Split<T, 16, unsigned> split(in.data[0], n);
    const unsigned i = split.index_of_loose(threadIdx.x);
    const auto loose = Batch<T, 1, Count>::load_some(in + i, threadIdx.x < split.loose);
    Elements loaded[axis_loads] = {};
#pragma unroll
    for (unsigned k = 0; k < axis_loads; ++k) {
      if (const unsigned v = threadIdx.x + k * min_block; v < split.vectors) {
        loaded[k] = Elements::template load<Path::streaming>(in + split.index_of(v));
      }
    }
#pragma unroll
    for (unsigned input = 0; input < Count; ++input) {
#pragma unroll
      for (unsigned k = 0; k < axis_loads; ++k) {
        if (const unsigned v = threadIdx.x + k * min_block; v < split.vectors) {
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
  __device__ typename Op::Value fold_row(unsigned place, unsigned width, unsigned lane,
                                         unsigned lanes) const {
    const Inputs<T, Count> row = at(place);
    const unsigned head = min((0 - place) % size, width);
    const unsigned body = (width - head) / size * size;
    ThreadFold<Op> fold;
#pragma unroll 1
    for (unsigned i = head + lane * size; i < head + body; i += lanes * size) {
      fold.take(Elements::template load<Path::plain>(row + i), i);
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

  /// The same for elements that are `stride` apart.
  template <class Op>
  __device__ typename Op::Value fold_column(unsigned place, unsigned height, unsigned stride,
                                            unsigned lane, unsigned lanes) const {
    Accumulator<Op> column;
#pragma unroll 1
    for (unsigned i = lane; i < height; i += lanes) {
      column.take(Batch<T, 1, Count>::load_some(at(place + i * stride), 1),
                  [&](unsigned) { return i; });
    }
    return column.result();
  }

 private:
  __device__ Inputs<T, Count> at(unsigned place) const {
    Inputs<T, Count> found;
#pragma unroll
    for (unsigned input = 0; input < Count; ++input) {
      found.data[input] = reinterpret_cast<const T*>(vectors_[input]) + place;
    }
    return found;
  }

  using Elements = VectorBatch<T, Count>;
  static constexpr unsigned size = Elements::size;
  uint4 vectors_[Count][row_tile_bytes / 16 + 2];
};

/// For short rows, and for the columns of small matrices. A block copies `tile_matrices` of them to
/// shared memory as if they were one array, so the loads are wide and coalesced whatever the shape.
/// Then `lanes` threads make each output.
template <class Op, class... Second>
__global__ void __launch_bounds__(min_block)
    short_axis_kernel(const typename Op::Element* in, size_t reduced, ResultOf<Op>* out, Word*,
                      size_t outer, unsigned inner, unsigned tile_matrices, unsigned lanes,
                      Second... second) {
  __shared__ RowTile<typename Op::Element, 1 + sizeof...(Second)> tile;
  const size_t first = size_t{blockIdx.x} * tile_matrices;
  const unsigned outputs = static_cast<unsigned>(min(size_t{tile_matrices}, outer - first)) * inner;
  const auto length = static_cast<unsigned>(reduced);
  const unsigned start =
      tile.fill(inputs_of(in, second...) + first * (length * inner), outputs * length);
  out += first * inner;
  __syncthreads();

  const unsigned shift = __popc(lanes - 1);
  const unsigned lane = threadIdx.x & (lanes - 1);
#pragma unroll 1
  for (unsigned pass = 0; pass < outputs; pass += min_block >> shift) {
    const unsigned j = pass + (threadIdx.x >> shift);
    const unsigned n = j < outputs ? length : 0;
    auto value = inner == 1
                     ? tile.template fold_row<Op>(start + j * length, n, lane, lanes)
                     : tile.template fold_column<Op>(start + (j - j % inner) * length + j % inner,
                                                     n, inner, lane, lanes);
    __syncwarp();
    value = lanes == 32 ? fold_warp(Op{}, value) : fold_lanes<Op>(value, lanes);
    if (lane == 0 && j < outputs) {
      out[j] = Finalizer<Op>::finalize(value, reduced);
    }
  }
}

/// `parts` blocks fold each row.
template <class Op, class... Second>
__global__ void __launch_bounds__(min_block)
    long_rows_kernel(const typename Op::Element* in, size_t width, ResultOf<Op>* out,
                     Word* workspace, unsigned parts, Second... second) {
  const size_t row = blockIdx.x / parts;
  fold_array<Op, axis_loads, Path::streaming>(inputs_of(in, second...) + row * width, width,
                                              out + row, workspace, blockIdx.x % parts, parts);
}

}  // namespace warpfold::detail
