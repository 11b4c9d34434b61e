#pragma once

#include <warpfold/detail/exact_kernel.cuh>
#include <warpfold/detail/launch.cuh>
#include <warpfold/workspace.cuh>

namespace warpfold {

/// Queues *out = the true sum of in[0] to in[n - 1], rounded once, to nearest and ties to even. It
/// is the same on every GPU and for every order of the elements. Only the final result can
/// overflow. NaN, or infinities of both signs, give NaN; a sum of zero is +0.
///
/// Elements are __half, __nv_bfloat16 or float with a float result, or double with a double.
template <class Element>
cudaError_t exact_sum(const Element* in, size_t n, typename Sum<Element>::Value* out,
                      void* workspace, cudaStream_t stream = nullptr) {
  static_assert(!detail::is_integer<typename Sum<Element>::Value>,
                "integer sums are exact already");
  return detail::launch(detail::exact_kernel<Element, detail::exact_tuning.loads>,
                        detail::exact_tuning, in, n, out, workspace, stream);
}

}  // namespace warpfold
