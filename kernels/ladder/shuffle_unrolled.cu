#include "common/lesson.cuh"

// Lane 0 gets the result of the warp.
template <class Op, class T>
__device__ T warp_reduce(Op, T value) {
  value = Op::combine(value, __shfl_down_sync(all_lanes, value, 16));
  value = Op::combine(value, __shfl_down_sync(all_lanes, value, 8));
  value = Op::combine(value, __shfl_down_sync(all_lanes, value, 4));
  value = Op::combine(value, __shfl_down_sync(all_lanes, value, 2));
  value = Op::combine(value, __shfl_down_sync(all_lanes, value, 1));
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

// The five shuffles are written out.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n) {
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
    out[blockIdx.x] = value;
  }
}
