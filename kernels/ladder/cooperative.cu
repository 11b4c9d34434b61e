#include <cooperative_groups.h>

#include "common/lesson.cuh"

// Lane 0 gets the result of the warp.
template <class Op, class T>
__device__ T warp_reduce(Op, T value) {
#pragma unroll 1
  for (int d = warpSize / 2; d > 0; d /= 2) {
    value = Op::combine(value, __shfl_down_sync(all_lanes, value, d));
  }
  return value;
}

// Thread 0 gets the result of the block.
template <class Op, unsigned Block, class T>
__device__ T block_reduce(T value) {
  __shared__ T s[Block / 32];
  const unsigned t = threadIdx.x;
  value = warp_reduce(Op{}, value);
  if (t % 32 == 0) {
    s[t / 32] = value;
  }
  __syncthreads();
  if (t < 32) {
    value = warp_reduce(Op{}, t < Block / 32 ? s[t] : Op::identity());
  }
  return value;
}

// One launch: all blocks are on the GPU at once, so they can wait for each other.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, typename Op::Value* partials, typename Op::Value* out,
                       size_t n) {
  const unsigned t = threadIdx.x;
  const size_t first = blockIdx.x * size_t{Block} + t;
  const size_t threads = gridDim.x * size_t{Block};

  auto value = Op::identity();
  const Split<In> split(in, n);
  for (size_t v = first; v < split.vectors; v += threads) {
    value = fold<Op>(value, split.body[v], split.index_of(v));
  }
  if (first < split.loose) {  // before the first aligned address, or after the last whole vector
    const size_t i = split.index_of_loose(first);
    value = Op::combine(value, Op::load(in[i], i));
  }
  value = block_reduce<Op, Block>(value);

  if (t == 0) {
    partials[blockIdx.x] = value;
  }
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 0) {
    value = Op::identity();
    for (unsigned b = t; b < gridDim.x; b += Block) {
      value = Op::combine(value, partials[b]);
    }
    value = block_reduce<Op, Block>(value);
    if (t == 0) {
      *out = value;
    }
  }
}
