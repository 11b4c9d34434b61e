// Any fold in one launch. Which elements meet in which order depends only on the length, the
// alignment and the grid, so one GPU gives the same bits on every run.
// `second` is nothing, or the pointer to a second input.
#pragma once

#include <warpfold/detail/folds.cuh>
#include <warpfold/detail/mailbox.cuh>

namespace warpfold::detail {

/// Called by `parts` blocks that follow each other in the grid, of which this is number `part`.
template <class Op, unsigned Loads, Path Way, class T, unsigned Count>
__device__ __forceinline__ void fold_array(Inputs<T, Count> in, size_t n, ResultOf<Op>* out,
                                           Word* workspace, unsigned part, unsigned parts) {
  auto value = fold_share<Op, Loads, Way>(in, n, part, parts);

  // The last block takes in the results of the others as if they were more of its input.
  const bool last = part == parts - 1;
  if (last) {
    value = collect<Op, 1>(value, workspace, threadIdx.x, part, blockDim.x,
                           [&](unsigned other) { return blockIdx.x - part + other; });
  }

  value = fold_block<Op>(value);
  if (threadIdx.x == 0) {
    if (last) {
      *out = Finalizer<Op>::finalize(value, n);
    } else {
      post(workspace, blockIdx.x, value);
    }
  }
}

template <class Op, unsigned Loads, class... Second>
__global__ void __launch_bounds__(512)
    reduce_kernel(const typename Op::Element* in, size_t n, ResultOf<Op>* out, Word* workspace,
                  Second... second) {
  fold_array<Op, Loads, Path::cached>(inputs_of(in, second...), n, out, workspace, blockIdx.x,
                                      gridDim.x);
}

/// For what one block reads in one round. At this length the instructions, which come from memory
/// too, are a good part of the time, so it has no loop and no mailbox.
template <class Op, unsigned Loads, class... Second>
__global__ void __launch_bounds__(1024)
    short_reduce_kernel(const typename Op::Element* in, size_t n, ResultOf<Op>* out, Word*,
                        Second... second) {
  using Element = typename Op::Element;
  const Split<Element, 16, unsigned> split(in, static_cast<unsigned>(n));
  const auto inputs = inputs_of(in, second...);
  const unsigned i = split.index_of_loose(threadIdx.x);
  const bool has_loose = threadIdx.x < split.loose;
  const auto loose = Batch<Element, 1, 1 + sizeof...(Second)>::load_some(inputs + i, has_loose);
  ThreadFold<Op> fold;
  fold_round<Loads, Path::cached>(fold, inputs, split, threadIdx.x, blockDim.x);
  const auto value = fold_block<Op>(
      has_loose ? combine(Op{}, fold.result(), loose.template value<Op>(0, i)) : fold.result());
  if (threadIdx.x == 0) {
    *out = Finalizer<Op>::finalize(value, n);
  }
}

}  // namespace warpfold::detail
