#pragma once

#include <algorithm>

#include <warpfold/detail/reduce_kernel.cuh>

namespace warpfold {

inline size_t workspace_bytes() {
  return detail::workspace_words * sizeof(detail::Word);
}

template <class Op>
cudaError_t reduce(const typename Op::Element* in, size_t n, typename Op::Value* out,
                   void* workspace, cudaStream_t stream = nullptr) {
  constexpr unsigned loads = 4;
  constexpr unsigned block = 512;
  int device = 0;
  int multiprocessors = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  const size_t tiles = (n * sizeof(*in) / 16 + loads * block - 1) / (loads * block);
  const auto grid = static_cast<unsigned>(std::clamp<size_t>(tiles, 1, 2 * multiprocessors));
  detail::reduce_kernel<Op, loads>
      <<<grid, block, 0, stream>>>(in, n, out, static_cast<detail::Word*>(workspace));
  return cudaGetLastError();
}

}  // namespace warpfold
