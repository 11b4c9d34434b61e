// Small kernels that run before and after a user's own.
#pragma once

#include <warpfold/operations.cuh>

namespace warpfold {

// Runs before a kernel that combines into its partial results.
template <class Op, class Partial>
__global__ void fill_with_identity(Partial* out, size_t n) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < n) {
    out[i] = static_cast<Partial>(Op::identity());
  }
}

// Runs after a kernel that stores the result of each row or column in fewer bits.
template <class Op, class Narrow>
__global__ void widen(const Narrow* in, typename Op::Value* out, size_t n) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < n) {
    out[i] = static_cast<typename Op::Value>(in[i]);
  }
}

// Runs after a kernel that leaves a partial result for each tile of a row or column.
template <class Op, class Partial>
__global__ void finish_outputs(const Partial* in, typename Op::Value* out, size_t tiles,
                               size_t tile_stride, size_t output_stride, size_t n) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < n) {
    auto value = Op::identity();
    for (size_t tile = 0; tile < tiles; ++tile) {
      value = Op::combine(value, in[i * output_stride + tile * tile_stride]);
    }
    out[i] = value;
  }
}

// Runs before a kernel that reads its length from device memory.
template <class Length>
__global__ void store_length(Length* out, size_t n) {
  *out = static_cast<Length>(n);
}

// These run before and after a kernel whose result is a __device__ variable.
template <class Op, auto* variable>
__global__ void clear_variable() {
  *variable = Op::identity();
}

template <class Op, auto* variable>
__global__ void read_variable(typename Op::Value* out) {
  *out = *variable;
}

// Takes over from a kernel that cannot be launched on its own partial results. 256 threads take 8
// of them each. They are `stride` elements apart, from `first` on.
template <class Op, class Partial = typename Op::Value>
__global__ void finish(const Partial* in, typename Op::Value* out, size_t n, size_t stride,
                       size_t first) {
  __shared__ typename Op::Value s[256];
  const unsigned t = threadIdx.x;
  auto value = Op::identity();
  for (unsigned k = 0; k < 8; ++k) {
    const size_t i = (blockIdx.x * size_t{8} + k) * 256 + t;
    value = i < n ? Op::combine(value, Op::load(in[first + i * stride], i)) : value;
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
