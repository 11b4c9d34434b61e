#include "common/shapes.cuh"

// A thread walks along one row. Neighbouring lanes read addresses a whole row apart.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, ResultOf<Op>* out, size_t rows, size_t cols) {
  const size_t row = blockIdx.x * size_t{Block} + threadIdx.x;
  if (row >= rows) {
    return;
  }

  auto value = Op::identity();
  for (size_t c = 0; c < cols; ++c) {
    value = Op::combine(value, Op::load(in[row * cols + c], c));
  }
  out[row] = result_of<Op>(value, cols);
}
