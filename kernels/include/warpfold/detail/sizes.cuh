// The sizes that kernels are compiled for, and that plan.hpp must know too. Plain C++.
#pragma once

#include <warpfold/operations.cuh>

namespace warpfold::detail {

/// The smallest block of any launch, and the only one of those for an axis or for segments.
constexpr unsigned min_block = 256;
/// The most blocks that read one whole array.
constexpr unsigned max_blocks = 4096;
/// One Value for each thread of a block must fit in shared memory.
constexpr size_t max_value_bytes = 128;
constexpr size_t max_workspace_bytes = size_t{4} << 20;

/// How many loads of 16 bytes each thread has in flight, along an axis.
constexpr unsigned axis_loads = 4;
/// Short rows go through a tile of shared memory.
constexpr unsigned row_tile_bytes = min_block * axis_loads * 16;
/// Finishing a segment takes about as long as reading this many elements.
constexpr unsigned segment_cost = 6;

WARPFOLD_ANYWHERE constexpr size_t divide_up(size_t a, size_t b) {
  return (a + b - 1) / b;
}

/// The greatest power of two of elements that fit in `bytes`, and whose Values fit in a thread's
/// share of shared memory.
WARPFOLD_ANYWHERE constexpr unsigned elements_in(size_t bytes, size_t element_bytes,
                                                 size_t value_bytes) {
  size_t count = 1;
  while (count < 32 && 2 * count * element_bytes <= bytes &&
         2 * count * value_bytes <= max_value_bytes) {
    count *= 2;
  }
  return static_cast<unsigned>(count);
}

/// How many neighbouring columns a thread folds.
WARPFOLD_ANYWHERE constexpr unsigned thread_columns(size_t element_bytes, size_t value_bytes) {
  return elements_in(16, element_bytes, value_bytes);
}

/// How many neighbouring elements of segments a thread takes at a time.
WARPFOLD_ANYWHERE constexpr unsigned segment_run(size_t element_bytes, size_t value_bytes,
                                                 size_t inputs) {
  return elements_in(64 / inputs, element_bytes, value_bytes);
}

}  // namespace warpfold::detail
