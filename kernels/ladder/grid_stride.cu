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

// A grid that just fills the GPU strides through the input, many elements a thread.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n) {
  __shared__ typename Op::Value s[Block];
  const unsigned t = threadIdx.x;
  const size_t first = blockIdx.x * size_t{Block} + t;
  const size_t threads = gridDim.x * size_t{Block};

  auto value = Op::identity();
  for (size_t i = first; i < n; i += threads) {
    value = Op::combine(value, Op::load(in[i], i));
  }
  s[t] = value;
  __syncthreads();

#pragma unroll
  for (unsigned d = Block / 2; d > 32; d /= 2) {
    if (t < d) {
      s[t] = Op::combine(s[t], s[t + d]);
    }
    __syncthreads();
  }
  if (t < 32) {
    if constexpr (Block > 32) {
      warp_level<Op>(s, t, 32);
    }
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
