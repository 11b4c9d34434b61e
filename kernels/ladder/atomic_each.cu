#include "common/atomics.cuh"

// No tree at all: every thread combines its element into the output atomically.
template <class Op, class In>
__global__ void reduce(const In* in, typename Op::Value* out, size_t n) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < n) {
    atomic_combine(Op{}, out, Op::load(in[i], i));
  }
}
