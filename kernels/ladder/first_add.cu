#include "common/lesson.cuh"

// Each thread combines two elements as it loads them.
template <class Op, class In>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n) {
  extern __shared__ typename Op::Value s[];
  const unsigned t = threadIdx.x;
  const size_t i = blockIdx.x * size_t{2 * blockDim.x} + t;
  const size_t j = i + blockDim.x;
  s[t] = Op::combine(i < n ? Op::load(in[i], i) : Op::identity(),
                     j < n ? Op::load(in[j], j) : Op::identity());
  __syncthreads();

  for (unsigned d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) {
      s[t] = Op::combine(s[t], s[t + d]);
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = s[0];
  }
}
