// Folds of a whole array, along an axis and over segments. `Op` is an operation such as Sum<float>
// or Variance<int>, or your own; see operations.cuh. All pointers are the device's, and any length
// and alignment will do. One GPU gives the same bits on every run.
#pragma once

#include <warpfold/detail/launch_fold.cuh>
#include <warpfold/operations.cuh>
#include <warpfold/statistics.cuh>
#include <warpfold/workspace.cuh>

namespace warpfold {

/// Queues *out = the fold of in[0] to in[n - 1].
template <class Op>
cudaError_t reduce(const typename Op::Element* in, size_t n, ResultOf<Op>* out, void* workspace,
                   cudaStream_t stream = nullptr) {
  return detail::Fold<Op>::array({in, in, nullptr, out, workspace, stream}, n);
}

/// Queues out[o][i] = the fold of in[o][0][i] to in[o][reduced - 1][i], for a contiguous array of
/// outer x reduced x inner. The rows of a matrix have inner = 1, and its columns outer = 1.
/// Indices count along the reduced axis.
template <class Op>
cudaError_t reduce_axis(const typename Op::Element* in, size_t outer, size_t reduced, size_t inner,
                        ResultOf<Op>* out, void* workspace, cudaStream_t stream = nullptr) {
  return detail::Fold<Op>::axis({in, in, nullptr, out, workspace, stream}, outer, reduced, inner);
}

/// Queues out[s] = the fold of in[offsets[s]] to in[offsets[s + 1] - 1]. The segments + 1 offsets
/// lie between 0 and n, and never decrease. Indices count within the segment.
template <class Op>
cudaError_t reduce_segments(const typename Op::Element* in, size_t n, const int64_t* offsets,
                            size_t segments, ResultOf<Op>* out, void* workspace,
                            cudaStream_t stream = nullptr) {
  return detail::Fold<Op>::segments({in, in, offsets, out, workspace, stream}, n, segments);
}

// The same three for an operation on two inputs of one shape, such as Dot.

template <class Op>
cudaError_t reduce_pairs(const typename Op::Element* in, const typename Op::Element* second,
                         size_t n, ResultOf<Op>* out, void* workspace,
                         cudaStream_t stream = nullptr) {
  return detail::Fold<Op, decltype(second)>::array({in, second, nullptr, out, workspace, stream},
                                                   n);
}

template <class Op>
cudaError_t reduce_axis_pairs(const typename Op::Element* in, const typename Op::Element* second,
                              size_t outer, size_t reduced, size_t inner, ResultOf<Op>* out,
                              void* workspace, cudaStream_t stream = nullptr) {
  return detail::Fold<Op, decltype(second)>::axis({in, second, nullptr, out, workspace, stream},
                                                  outer, reduced, inner);
}

template <class Op>
cudaError_t reduce_segments_pairs(const typename Op::Element* in,
                                  const typename Op::Element* second, size_t n,
                                  const int64_t* offsets, size_t segments, ResultOf<Op>* out,
                                  void* workspace, cudaStream_t stream = nullptr) {
  return detail::Fold<Op, decltype(second)>::segments({in, second, offsets, out, workspace, stream},
                                                      n, segments);
}

}  // namespace warpfold
