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

// Where vector v is read from. The first 2^bits chunks are permuted; any others stay in order.
__device__ size_t scramble(size_t v, unsigned chunk_shift, unsigned bits) {
  const size_t mask = (size_t{1} << bits) - 1;
  size_t chunk = v >> chunk_shift;
  if (chunk <= mask) {
    chunk = chunk * 0x9e3779b1 & mask;  // each of these steps maps chunks one to one
    chunk ^= chunk >> (bits / 2 + 1);
    chunk = chunk * 0x85ebca6b & mask;
  }
  return chunk << chunk_shift | (v & ((size_t{1} << chunk_shift) - 1));
}

// The same bytes are read, in chunks that are visited in a scrambled order.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n, size_t chunk_bytes) {
  const unsigned t = threadIdx.x;
  const size_t first = blockIdx.x * size_t{Block} + t;
  const size_t threads = gridDim.x * size_t{Block};

  auto value = Op::identity();
  const Split<In> split(in, n);
  const unsigned chunk_shift = 63 - __clzll(chunk_bytes / 16);
  const unsigned bits = 63 - __clzll(split.vectors >> chunk_shift | 1);
  for (size_t turn = first; turn < split.vectors; turn += threads) {
    const size_t v = scramble(turn, chunk_shift, bits);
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
