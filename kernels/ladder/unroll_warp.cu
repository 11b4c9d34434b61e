#include "common/lesson.cuh"

// A level that one warp does alone. Its lanes need not move in step, so they wait for each other,
// but not for the block.
template <class Op>
__device__ void warp_level(typename Op::Value* s, unsigned t, unsigned d) {
  if (t < d) {
    s[t] = Op::combine(s[t], s[t + d]);
  }
  __syncwarp();
}

// The last warp's levels are written out, with no block barrier.
template <class Op, class In>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n) {
  extern __shared__ typename Op::Value s[];
  const unsigned t = threadIdx.x;
  const size_t i = blockIdx.x * size_t{2 * blockDim.x} + t;
  const size_t j = i + blockDim.x;
  s[t] = Op::combine(i < n ? Op::load(in[i], i) : Op::identity(),
                     j < n ? Op::load(in[j], j) : Op::identity());
  __syncthreads();

  for (unsigned d = blockDim.x / 2; d > 32; d /= 2) {
    if (t < d) {
      s[t] = Op::combine(s[t], s[t + d]);
    }
    __syncthreads();
  }
  if (t < 32) {
    warp_level<Op>(s, t, 32);
    warp_level<Op>(s, t, 16);
    warp_level<Op>(s, t, 8);
    warp_level<Op>(s, t, 4);
    warp_level<Op>(s, t, 2);
    warp_level<Op>(s, t, 1);
  }

  if (t == 0) {
    out[blockIdx.x] = s[0];
  }
}
