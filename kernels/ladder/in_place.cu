#include "common/lesson.cuh"

// No scratch: a block leaves its result in the first element of its own tile, which no other block
// reads. The next launch finds the results `stride` apart, and the last lands in data[0].
template <class Op>
__global__ void reduce(typename Op::Value* data, size_t n, size_t stride) {
  extern __shared__ typename Op::Value s[];
  const unsigned t = threadIdx.x;
  const size_t first = blockIdx.x * size_t{8 * blockDim.x};
  auto value = Op::identity();
  for (unsigned k = 0; k < 8; ++k) {
    const size_t i = first + k * blockDim.x + t;
    value = Op::combine(value, i < n ? data[i * stride] : Op::identity());
  }
  s[t] = value;
  __syncthreads();

  for (unsigned d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) {
      s[t] = Op::combine(s[t], s[t + d]);
    }
    __syncthreads();
  }

  if (t == 0) {
    data[first * stride] = s[0];
  }
}
