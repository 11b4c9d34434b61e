// 256 bins of bytes in one launch. Each lane counts into a copy of the bins that lies in a
// shared-memory bank of its own, so the speed does not depend on the data.
#pragma once

#include <warpfold/detail/mailbox.cuh>
#include <warpfold/detail/reading.cuh>

namespace warpfold::detail {

template <unsigned Loads>
__global__ void __launch_bounds__(1024)
    histogram_kernel(const uint8_t* in, size_t n, uint64_t* bins, Word* workspace) {
  constexpr unsigned quads_a_bin = 32 / 4;
  __shared__ uint4 quads[256 * quads_a_bin];
  for (unsigned i = threadIdx.x; i < 256 * quads_a_bin; i += blockDim.x) {
    quads[i] = {0, 0, 0, 0};
  }
  __syncthreads();

  unsigned* own = reinterpret_cast<unsigned*>(quads) + threadIdx.x % 32;
  const LineSplit<uint8_t> split(in, n);
  if (blockIdx.x == 0 && threadIdx.x < split.loose) {
    atomicAdd(own + 32 * in[split.index_of_loose(threadIdx.x)], 1);
  }
  read_all<Loads>(split, [&](const Vector<uint8_t>& vector, size_t /*v*/) {
#pragma unroll
    for (const uint8_t x : vector.item) {
      atomicAdd(own + 32 * x, 1);
    }
  });
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x) {
    int64_t total = 0;
#pragma unroll
    for (unsigned k = 0; k < quads_a_bin; ++k) {
      const uint4 quad = quads[bin * quads_a_bin + (bin + k) % quads_a_bin];  // lanes start apart
      total += int64_t{quad.x} + quad.y + quad.z + quad.w;
    }
    if (is_last_block()) {
      bins[bin] = total + collect_terms(workspace + bin);
    } else {
      post_term(workspace + bin, total);
    }
  }
}

}  // namespace warpfold::detail
