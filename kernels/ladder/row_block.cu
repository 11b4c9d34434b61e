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

// A block walks along one row, and its warps meet in shared memory.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, ResultOf<Op>* out, size_t /*rows*/, size_t cols) {
  __shared__ typename Op::Value s[Block / 32];
  const size_t row = blockIdx.x;
  const unsigned t = threadIdx.x;

  auto value = Op::identity();
  for (size_t c = t; c < cols; c += Block) {
    value = Op::combine(value, Op::load(in[row * cols + c], c));
  }
  value = warp_reduce<Op>(value);
  if (t % 32 == 0) {
    s[t / 32] = value;
  }
  __syncthreads();
  if (t < 32) {
    value = warp_reduce<Op>(t < Block / 32 ? s[t] : Op::identity());
  }
  if (t == 0) {
    out[row] = result_of<Op>(value, cols);
  }
}
