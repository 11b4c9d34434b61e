// Any fold in one launch. Which elements meet in which order depends only on the length, the
// alignment and the grid, so one GPU gives the same bits on every run.
// `second` is nothing, or the pointer to a second input.
#pragma once

#include <warpfold/detail/folds.cuh>
#include <warpfold/detail/mailbox.cuh>

namespace warpfold::detail {

template <class Op, unsigned Loads, class... Second>
__global__ void __launch_bounds__(512)
    reduce_kernel(const typename Op::Element* in, size_t n, ResultOf<Op>* out, Word* workspace,
                  Second... second) {
  using Value = typename Op::Value;
  Value value =
      fold_share<Op, Loads>(inputs_of(in, second...), LineSplit<typename Op::Element>(in, n),
                            blockIdx.x * blockDim.x + threadIdx.x, threads_in_grid());

  // The last block takes in the results of the others as if they were more of its input.
  if (is_last_block()) {
#pragma unroll 1
    for (unsigned block = threadIdx.x; block < blockIdx.x; block += blockDim.x) {
      value = combine(Op{}, value, collect<Value>(workspace, block));
    }
  }

  value = fold_block<Op>(value);
  if (threadIdx.x == 0) {
    if (is_last_block()) {
      *out = Finalizer<Op>::finalize(value, n);
    } else {
      post(workspace, value);
    }
  }
}

/// For what one block reads in one round. At this length the instructions, which come from memory
/// too, are a good part of the time, so it has no loop and no mailbox.
template <class Op, unsigned Loads, class... Second>
__global__ void __launch_bounds__(1024)
    short_reduce_kernel(const typename Op::Element* in, size_t n, ResultOf<Op>* out, Word*,
                        Second... second) {
  using Element = typename Op::Element;
  const LineSplit<Element> split(in, static_cast<unsigned>(n));
  const auto inputs = inputs_of(in, second...);
  const size_t i = split.index_of_loose(threadIdx.x);
  const bool has_loose = threadIdx.x < split.loose;
  const auto loose = Batch<Element, 1, 1 + sizeof...(Second)>::load_some(inputs + i, has_loose);
  ThreadFold<Op> fold;
  fold_round<Loads>(fold, inputs, split, threadIdx.x, blockDim.x);
  const auto value = fold_block<Op>(
      has_loose ? combine(Op{}, fold.result(), loose.template value<Op>(0, i)) : fold.result());
  if (threadIdx.x == 0) {
    *out = Finalizer<Op>::finalize(value, n);
  }
}

}  // namespace warpfold::detail
