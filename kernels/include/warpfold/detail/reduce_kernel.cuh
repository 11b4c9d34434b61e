// Any fold in one launch. Which elements meet in which order depends only on the length, the
// alignment and the grid, so one GPU gives the same bits on every run.
// `second` is nothing, or the pointer to a second input.
#pragma once

#include <warpfold/detail/folds.cuh>
#include <warpfold/detail/mailbox.cuh>

namespace warpfold::detail {

template <class Op, class Element, class... Second>
__device__ __forceinline__ typename Op::Value load_loose_element(const Element* in,
                                                                 const LineSplit<Element>& split,
                                                                 Second... second) {
  const size_t i = split.index_of_loose(threadIdx.x);
  return threadIdx.x < split.loose ? Op::load(in[i], second[i]..., i) : Op::identity();
}

template <class Op, unsigned Loads, class... Second>
__global__ void __launch_bounds__(512)
    reduce_kernel(const typename Op::Element* in, size_t n, ResultOf<Op>* out, Word* workspace,
                  Second... second) {
  using Element = typename Op::Element;
  using Value = typename Op::Value;
  const LineSplit<Element> split(in, n);

  // Each thread folds its vectors; the first few also take the loose elements at the two ends.
  Value value = blockIdx.x == 0 ? load_loose_element<Op>(in, split, second...) : Op::identity();
  ThreadFold<Op> fold;
  read_all<Loads>(split, [&](const Vector<Element>& vector, size_t v) {
    fold.take(vector, v, split.index_of(v), second...);
  });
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
  auto value = load_loose_element<Op>(in, split, second...);
  ThreadFold<Op> fold;
  read_round<Loads>(split, threadIdx.x, blockDim.x, [&](const Vector<Element>& vector, size_t v) {
    fold.take(vector, v, split.index_of(v), second...);
  });
  value = fold_block<Op>(combine(Op{}, value, fold.result(split)));
  if (threadIdx.x == 0) {
    *out = Finalizer<Op>::finalize(value, n);
  }
}

}  // namespace warpfold::detail
