#include "common/shapes.cuh"

// A block takes 32 columns of one band of rows, and its warps take those rows in turn.
// With several bands, join_bands then combines their partial results.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, typename Op::Value* partials, ResultOf<Op>* out,
                       size_t outputs, size_t rows, size_t cols, unsigned bands) {
  constexpr unsigned warps = Block / 32;
  __shared__ typename Op::Value s[Block];
  const unsigned t = threadIdx.x;
  const unsigned band = blockIdx.x % bands;
  const size_t o = blockIdx.x / bands * size_t{32} + t % 32;

  auto value = Op::identity();
  if (o < outputs) {
    const In* column = in + o / cols * rows * cols + o % cols;
    const size_t end = rows * (band + 1) / bands;
    for (size_t r = rows * band / bands + t / 32; r < end; r += warps) {
      value = Op::combine(value, Op::load(column[r * cols], r));
    }
  }
  s[t] = value;
  __syncthreads();

  if (t < 32 && o < outputs) {
    for (unsigned w = 1; w < warps; ++w) {
      value = Op::combine(value, s[w * 32 + t]);
    }
    if (bands == 1) {
      out[o] = result_of<Op>(value, rows);
    } else {
      partials[band * outputs + o] = value;
    }
  }
}
