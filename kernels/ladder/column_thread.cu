#include "common/shapes.cuh"

// A thread walks down one column. Neighbouring lanes read neighbouring elements.
// A middle axis makes several matrices, one after another.
template <class Op, class In, unsigned Block>
__global__ void reduce(const In* in, ResultOf<Op>* out, size_t outputs, size_t rows, size_t cols) {
  const size_t o = blockIdx.x * size_t{Block} + threadIdx.x;
  if (o >= outputs) {
    return;
  }
  const In* column = in + o / cols * rows * cols + o % cols;

  auto value = Op::identity();
  for (size_t r = 0; r < rows; ++r) {
    value = Op::combine(value, Op::load(column[r * cols], r));
  }
  out[o] = result_of<Op>(value, rows);
}
