// Takes over from a user's kernel whose partial results are wider than the elements that it reads,
// so that it cannot be launched on them itself.
#pragma once

#include <warpfold/operations.cuh>

namespace warpfold {

// 256 threads take 8 partial results each.
template <class Op>
__global__ void finish(const typename Op::Value* in, typename Op::Value* out, size_t n) {
  __shared__ typename Op::Value s[256];
  const unsigned t = threadIdx.x;
  auto value = Op::identity();
  for (unsigned k = 0; k < 8; ++k) {
    const size_t i = (blockIdx.x * size_t{8} + k) * 256 + t;
    value = i < n ? Op::combine(value, in[i]) : value;
  }
  s[t] = value;
  for (unsigned d = 128; d > 0; d /= 2) {
    __syncthreads();
    if (t < d) {
      s[t] = Op::combine(s[t], s[t + d]);
    }
  }
  if (t == 0) {
    out[blockIdx.x] = s[0];
  }
}

}  // namespace warpfold
