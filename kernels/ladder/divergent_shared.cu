#include "common/lesson.cuh"

// The stride d doubles, and the threads at multiples of 2d work.
template <class Op, class In>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n) {
  extern __shared__ typename Op::Value s[];
  const unsigned t = threadIdx.x;
  const size_t i = blockIdx.x * size_t{blockDim.x} + t;
  s[t] = i < n ? Op::load(in[i], i) : Op::identity();
  __syncthreads();

  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    if (t % (2 * d) == 0) {
      s[t] = Op::combine(s[t], s[t + d]);
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = s[0];
  }
}
