#include "common/lesson.cuh"

// The stride d doubles, and the pairs go to the lowest threads.
template <class Op>
__global__ void reduce(typename Op::Value* data, typename Op::Value* out, size_t n) {
  const unsigned t = threadIdx.x;
  const size_t first = blockIdx.x * size_t{blockDim.x};
  auto* s = data + first;  // this block's slice of global memory
  const size_t count = n - first;

  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    const unsigned a = 2 * d * t;
    if (a < blockDim.x && a + d < count) {
      s[a] = Op::combine(s[a], s[a + d]);
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = count > 0 ? s[0] : Op::identity();
  }
}
