#include "common/lesson.cuh"

// The stride d doubles, and the pairs go to the lowest threads.
template <class Op, class In>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n) {
  extern __shared__ typename Op::Value s[];
  const unsigned t = threadIdx.x;
  const size_t i = blockIdx.x * size_t{blockDim.x} + t;
  s[t] = i < n ? Op::load(in[i], i) : Op::identity();
  __syncthreads();

  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    const unsigned a = 2 * d * t;
    if (a < blockDim.x) {
      s[a] = Op::combine(s[a], s[a + d]);
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = s[0];
  }
}
