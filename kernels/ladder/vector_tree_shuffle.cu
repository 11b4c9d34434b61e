#include "common/lesson.cuh"

// Combines eight values, read 16 bytes at a time. Neighbouring threads read neighbouring vectors.
template <class Op, class T>
__device__ T combine_eight(const T* s, unsigned t, unsigned working) {
  T value = Op::identity();
#pragma unroll
  for (unsigned k = 0; k < 8 / Vector<T>::size; ++k) {
    value = fold<Op>(value, reinterpret_cast<const Vector<T>*>(s)[t + k * working], 0);
  }
  return value;
}

// Once one warp holds all that is left, shuffles finish the tree.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n) {
  alignas(16) __shared__ typename Op::Value s[Block];
  const unsigned t = threadIdx.x;
  const size_t first = blockIdx.x * size_t{Block} + t;
  const size_t threads = gridDim.x * size_t{Block};

  auto value = Op::identity();
  const Split<In> split(in, n);
  const size_t tiles = split.vectors / (4 * Block);
  for (size_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
#pragma unroll
    for (unsigned k = 0; k < 4; ++k) {  // no check stands between the loads, so all go out at once
      const size_t v = (4 * tile + k) * Block + t;
      value = fold<Op>(value, split.body[v], split.index_of(v));
    }
  }
  for (size_t v = tiles * 4 * Block + first; v < split.vectors; v += threads) {
    value = fold<Op>(value, split.body[v], split.index_of(v));
  }
  if (first < split.loose) {  // before the first aligned address, or after the last whole vector
    const size_t i = split.index_of_loose(first);
    value = Op::combine(value, Op::load(in[i], i));
  }
  s[t] = value;
  __syncthreads();

  unsigned count = Block;
#pragma unroll
  for (; count > 32; count /= 8) {
    if (t < count / 8) {
      value = combine_eight<Op>(s, t, count / 8);
    }
    __syncthreads();  // all have read before any writes
    if (t < count / 8) {
      s[t] = value;
    }
    __syncthreads();
  }

  if (t < 32) {
    value = t < count ? value : Op::identity();
#pragma unroll
    for (unsigned d = 16; d > 0; d /= 2) {
      value = Op::combine(value, __shfl_down_sync(all_lanes, value, d));
    }
  }
  if (t == 0) {
    out[blockIdx.x] = value;
  }
}
