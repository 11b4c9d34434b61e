#pragma once

#include <warpfold/detail/launch.cuh>
#include <warpfold/detail/reduce_kernel.cuh>
#include <warpfold/operations.cuh>
#include <warpfold/workspace.cuh>

namespace warpfold {
namespace detail {

template <class Op, class... Second>
cudaError_t launch_reduce(const typename Op::Element* in, size_t n, ResultOf<Op>* out,
                          void* workspace, cudaStream_t stream, Second... second) {
  constexpr Tuning one_block{4, 1024};
  if (n / Vector<typename Op::Element>::size <= one_block.loads * one_block.block) {
    return launch(short_reduce_kernel<Op, one_block.loads, Second...>, one_block, in, n, out,
                  workspace, stream, second...);
  }
  constexpr Tuning tuning{2, 512, 4, true};
  return launch(reduce_kernel<Op, tuning.loads, Second...>, tuning, in, n, out, workspace, stream,
                second...);
}

}  // namespace detail

/// Queues *out = the fold of in[0] to in[n - 1] by `Op`, such as Sum<float> or ArgMin<int>. Any
/// length and alignment will do. One GPU gives the same bits on every run.
template <class Op>
cudaError_t reduce(const typename Op::Element* in, size_t n, ResultOf<Op>* out, void* workspace,
                   cudaStream_t stream = nullptr) {
  return detail::launch_reduce<Op>(in, n, out, workspace, stream);
}

/// The same for an operation on two inputs, each of n elements.
template <class Op>
cudaError_t reduce_pairs(const typename Op::Element* in, const typename Op::Element* second,
                         size_t n, ResultOf<Op>* out, void* workspace,
                         cudaStream_t stream = nullptr) {
  return detail::launch_reduce<Op>(in, n, out, workspace, stream, second);
}

}  // namespace warpfold
