#pragma once

#include <warpfold/detail/histogram_kernel.cuh>
#include <warpfold/detail/launch.cuh>
#include <warpfold/workspace.cuh>

namespace warpfold {

/// Queues bins[x] = how many of in[0] to in[n - 1] equal x, for all 256 bins.
inline cudaError_t histogram(const uint8_t* in, size_t n, uint64_t* bins, void* workspace,
                             cudaStream_t stream = nullptr) {
  // Each block has 32 KiB of bins to clear and to add up, so blocks are few and large.
  constexpr detail::Tuning tuning{2, 1024};
  return detail::launch(detail::histogram_kernel<tuning.loads>, tuning, in, n, bins, workspace,
                        stream);
}

}  // namespace warpfold
