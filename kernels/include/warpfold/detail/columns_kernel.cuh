// A fold of each column of `outer` matrices of reduced x inner elements.
//
// A block moves a tile down the columns, and each thread keeps a Value for each of a few
// neighbouring places in the tile. A tile that spans whole rows is contiguous, so even rows of 2 or
// 3 elements are read with wide loads. If the matrices are small, a block takes several. If there
// are few tiles, `parts` blocks share the rows of each.
#pragma once

#include <warpfold/detail/folds.cuh>
#include <warpfold/detail/mailbox.cuh>

namespace warpfold::detail {

/// One thread's places in the tile.
template <class Op, unsigned Count>
struct ColumnFold {
  using T = typename Op::Element;
  static constexpr unsigned run = thread_columns(sizeof(T), sizeof(typename Op::Value));
  using Elements = Batch<T, run, Count>;

  /// Takes `axis_loads` runs, `step` elements apart, of which the first `owned` elements are this
  /// thread's. The matrix ends after `left` elements. row_of(k, c) is the row of place c in run k.
  template <class RowOf>
  __device__ void take(Inputs<T, Count> in, size_t step, int64_t left, unsigned owned,
                       RowOf row_of) {
    const bool aligned = is_aligned(in.data[0], Elements::alignment) && step % run == 0;
    // What a thread folds past its own places is never used, and a branch would cost more.
    if (left >= static_cast<int64_t>((axis_loads - 1) * step + run)) {
      Elements loaded[axis_loads];
      if (aligned) {
#pragma unroll
        for (unsigned k = 0; k < axis_loads; ++k) {
          loaded[k] = Elements::template load<Path::streaming>(in + k * step);
        }
      } else {
#pragma unroll
        for (unsigned k = 0; k < axis_loads; ++k) {
          loaded[k] = Elements::template load_some<Path::brief>(in + k * step, ~0U);
        }
      }
      take_whole(loaded, row_of);
      return;
    }
    Elements loaded[axis_loads];
    unsigned present[axis_loads];
#pragma unroll
    for (unsigned k = 0; k < axis_loads; ++k, left -= step) {
      present[k] = left < owned ? (left > 0 ? static_cast<unsigned>(left) : 0) : owned;
      loaded[k] = aligned && present[k] == run
                      ? Elements::template load<Path::streaming>(in + k * step)
                      : Elements::load_some(in + k * step, (1U << present[k]) - 1);
    }
#pragma unroll
    for (unsigned k = 0; k < axis_loads; ++k) {
#pragma unroll
      for (unsigned c = 0; c < run; ++c) {
        if (c < present[k]) {
          places[c].take(loaded[k].element(c), [&](unsigned) { return row_of(k, c); });
        }
      }
    }
  }

  template <class RowOf>
  __device__ void take_whole(const Elements (&loaded)[axis_loads], RowOf row_of) {
#pragma unroll
    for (unsigned c = 0; c < run; ++c) {
      Batch<T, axis_loads, Count> column{};
#pragma unroll
      for (unsigned k = 0; k < axis_loads * Count; ++k) {
        column.set(k / Count, k % Count, loaded[k / Count].get(c, k % Count));
      }
      places[c].take(column, [&](unsigned k) { return row_of(k, c); });
    }
  }

  Accumulator<Op> places[run];
};

/// Folds `rows` rows of `width` Values in shared memory into the first. Called by the whole block.
template <class Op, class Values>
__device__ __forceinline__ void fold_shared_rows(Values& values, unsigned rows, unsigned width) {
  __syncthreads();
#pragma unroll 1
  while (rows > 1) {
    const unsigned kept = (rows + 1) / 2;
#pragma unroll 1
    for (unsigned j = threadIdx.x; j < (rows - kept) * width; j += min_block) {
      values[j] = combine(Op{}, values[j], values[j + kept * width]);
    }
    rows = kept;
    __syncthreads();
  }
}

/// The blocks that share a tile meet in groups, and the groups in turn, so that no block has many
/// partial results to read. They are `apart` in the grid, and `later` of the `parts` follow this
/// one. True for the last, which ends up with the whole in its first row of `values`.
template <class Op, class Values>
__device__ __forceinline__ bool fold_parts(Values& values, unsigned rows, unsigned width,
                                           Word* workspace, unsigned later, unsigned parts,
                                           unsigned apart) {
  constexpr unsigned slots = divide_up(8, Pieces<typename Op::Value>::count);
  const unsigned readers = min(rows, max(min_block / width, 1U));  // of each column
  const unsigned group = 8 * readers;
#pragma unroll 1
  for (unsigned spacing = 1; spacing < parts; spacing *= group) {
    if (later % (spacing * group) != 0) {
#pragma unroll 1
      for (unsigned j = threadIdx.x; j < width; j += min_block) {
        post(workspace, blockIdx.x * width + j, values[j]);
      }
      return false;
    }
    const unsigned members = min(group, (parts - later + spacing - 1) / spacing);
    const unsigned used = min(readers, (members + 7) / 8);
#pragma unroll 1
    for (unsigned j = threadIdx.x; j < used * width; j += min_block) {
      values[j] =
          collect<Op, slots>(j < width ? values[j] : Op::identity(), workspace, 1 + j / width,
                             members, used, [&](unsigned member) {
                               return (blockIdx.x - member * spacing * apart) * width + j % width;
                             });
    }
    fold_shared_rows<Op>(values, used, width);
  }
  return true;
}

/// `across` tiles cover the width of a matrix. `second` is nothing, or a second input.
template <class Op, class... Second>
__global__ void __launch_bounds__(min_block)
    columns_kernel(const typename Op::Element* in, size_t reduced, ResultOf<Op>* out,
                   Word* workspace, size_t outer, size_t inner, unsigned tile_columns,
                   unsigned tile_rows, unsigned tile_matrices, unsigned across, unsigned parts,
                   Second... second) {
  using Fold = ColumnFold<Op, 1 + sizeof...(Second)>;
  __shared__ Shared<typename Op::Value, min_block * Fold::run> values;

  // Where the block's tile lies.
  const size_t first_column = size_t{blockIdx.x % across} * tile_columns;
  const unsigned part = blockIdx.x / across % parts;
  const size_t first_matrix = size_t{blockIdx.x / across / parts} * tile_matrices;
  const auto columns = static_cast<unsigned>(min(size_t{tile_columns}, inner - first_column));
  const auto matrices = static_cast<unsigned>(min(size_t{tile_matrices}, outer - first_matrix));

  // Where the thread's run lies in it. Only in a tile of whole rows may it wrap to the next row.
  const unsigned places = tile_rows * tile_columns;
  const unsigned threads_a_matrix = (places + Fold::run - 1) / Fold::run;
  const unsigned matrix = threadIdx.x / threads_a_matrix;
  const unsigned place = threadIdx.x % threads_a_matrix * Fold::run;
  const unsigned row = place / tile_columns;
  const unsigned column = place % tile_columns;
  const unsigned room = across == 1 ? places - place : columns - min(column, columns);
  const unsigned owned = matrix < matrices ? min(room, Fold::run) : 0;

  Fold fold;
  const size_t size = reduced * inner;
  const size_t step = tile_rows * inner;
  const auto inputs = inputs_of(in, second...) + (first_matrix + matrix) * size;
  size_t top = size_t{part} * axis_loads * tile_rows + row;
#pragma unroll 1
  for (size_t at = top * inner + first_column + column; at < size && owned > 0;
       at += parts * axis_loads * step, top += parts * axis_loads * tile_rows) {
    fold.take(inputs + at, step, size - at, owned, [&](unsigned k, unsigned c) {
      return top + k * tile_rows + (column + c) / tile_columns;
    });
  }

  // In shared memory, a row holds that row of the tile for all the matrices, as the output does.
  const unsigned width = tile_matrices * tile_columns;
  if (matrix < tile_matrices) {
    unsigned j = row * width + matrix * tile_columns + column;
    unsigned to_end = tile_columns - column;
#pragma unroll
    for (unsigned c = 0; c < Fold::run; ++c) {
      if (place + c < places) {
        values[j] = fold.places[c].result();
      }
      j += --to_end == 0 ? width - tile_columns + 1 : 1;
      to_end = to_end == 0 ? tile_columns : to_end;
    }
  }
  fold_shared_rows<Op>(values, tile_rows, width);
  if (fold_parts<Op>(values, tile_rows, width, workspace, parts - 1 - part, parts, across)) {
    out += first_matrix * inner + first_column;
#pragma unroll 1
    for (unsigned j = threadIdx.x; j < matrices * columns; j += min_block) {
      out[j] = Finalizer<Op>::finalize(values[j], reduced);
    }
  }
}

}  // namespace warpfold::detail
