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

// Every warp gets the same number of elements, and walks along the segments that it finds there.
// join_tiles then finishes the segments that cross from one tile into the next.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, const size_t* offsets, typename Op::Value* heads,
                       typename Op::Value* tails, ResultOf<Op>* out, size_t segments, size_t tile) {
  const size_t warp = (blockIdx.x * size_t{Block} + threadIdx.x) / 32;
  const unsigned lane = threadIdx.x % 32;
  const size_t begin = warp * tile;
  const size_t end = begin + tile;
  const size_t earlier = segments_before(offsets, segments, begin);

  for (size_t s = earlier > 0 ? earlier - 1 : 0; s < segments && offsets[s] < end; ++s) {
    const size_t start = offsets[s];
    const size_t stop = offsets[s + 1];

    auto value = Op::identity();
    for (size_t i = (start > begin ? start : begin) + lane; i < stop && i < end; i += 32) {
      value = Op::combine(value, Op::load(in[i], i - start));
    }
    value = warp_reduce<Op>(value);
    if (lane == 0 && start < begin) {
      tails[warp] = value;  // it began in an earlier tile
    } else if (lane == 0 && stop > end) {
      heads[warp] = value;  // it goes on in a later one
    } else if (lane == 0) {
      out[s] = result_of<Op>(value, stop - start);
    }
  }
}
