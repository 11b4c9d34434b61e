// Any fold in one launch. Which elements meet in which order depends only on the length, the
// alignment and the grid, so one card gives the same bits on every run.
#pragma once

#include <warpfold/detail/folds.cuh>
#include <warpfold/detail/mailbox.cuh>

namespace warpfold::detail {

template <class Op, unsigned Loads>
__global__ void __launch_bounds__(512) reduce_kernel(const typename Op::Element* in, size_t n,
                                                     typename Op::Value* out, Word* workspace) {
  using Element = typename Op::Element;
  using Value = typename Op::Value;
  const LineSplit<Element> split(in, n);

  // Each thread folds its vectors; the first few also take the loose elements at the two ends.
  Value value = Op::identity();
  if (blockIdx.x == 0 && threadIdx.x < split.loose) {
    const size_t i = split.index_of_loose(threadIdx.x);
    value = Op::load(in[i], i);
  }
  ThreadFold<Op> fold;
  read_all<Loads>(split, [&](const Vector<Element>& vector, size_t v) { fold.take(vector, v); });
  value = combine(Op{}, value, fold.result(split));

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
      *out = value;
    } else {
      post(workspace, value);
    }
  }
}

}  // namespace warpfold::detail
