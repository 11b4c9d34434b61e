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

// Each level of the tree divides the count by eight.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n) {
  alignas(16) __shared__ typename Op::Value s[Block];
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
  s[t] = value;
  __syncthreads();

  unsigned count = Block;
#pragma unroll
  for (; count >= 8; count /= 8) {
    if (t < count / 8) {
      value = combine_eight<Op>(s, t, count / 8);
    }
    __syncthreads();  // all have read before any writes
    if (t < count / 8) {
      s[t] = value;
    }
    __syncthreads();
  }

  if (t == 0) {
    for (unsigned k = 1; k < count; ++k) {
      value = Op::combine(value, s[k]);
    }
    out[blockIdx.x] = value;
  }
}
