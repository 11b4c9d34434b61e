#include "common/shapes.cuh"

// Lane 0 gets the result of the warp.
template <class Op, class T>
__device__ T warp_reduce(T value) {
#pragma unroll 1
  for (int d = warpSize / 2; d > 0; d /= 2) {
    value = Op::combine(value, __shfl_down_sync(all_lanes, value, d));
  }
  return value;
}

// A warp walks along one row. Neighbouring lanes read neighbouring elements.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, ResultOf<Op>* out, size_t rows, size_t cols) {
  const size_t row = (blockIdx.x * size_t{Block} + threadIdx.x) / 32;
  const unsigned lane = threadIdx.x % 32;
  if (row >= rows) {
    return;
  }

  auto value = Op::identity();
  for (size_t c = lane; c < cols; c += 32) {
    value = Op::combine(value, Op::load(in[row * cols + c], c));
  }
  value = warp_reduce<Op>(value);
  if (lane == 0) {
    out[row] = result_of<Op>(value, cols);
  }
}
