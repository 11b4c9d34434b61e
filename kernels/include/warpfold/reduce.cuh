#pragma once

#include <warpfold/detail/launch.cuh>
#include <warpfold/detail/reduce_kernel.cuh>
#include <warpfold/operations.cuh>
#include <warpfold/workspace.cuh>

namespace warpfold {

/// Queues *out = the fold of in[0] to in[n - 1] by `Op`, such as Sum<float> or ArgMin<int>. Any
/// length and alignment will do. One GPU gives the same bits on every run.
template <class Op>
cudaError_t reduce(const typename Op::Element* in, size_t n, typename Op::Value* out,
                   void* workspace, cudaStream_t stream = nullptr) {
  constexpr detail::Tuning one_block{4, 1024};
  if (n / detail::Vector<typename Op::Element>::size <= one_block.loads * one_block.block) {
    return detail::launch(detail::short_reduce_kernel<Op, one_block.loads>, one_block, in, n, out,
                          workspace, stream);
  }
  constexpr detail::Tuning tuning{2, 512, 4, true};
  return detail::launch(detail::reduce_kernel<Op, tuning.loads>, tuning, in, n, out, workspace,
                        stream);
}

}  // namespace warpfold
