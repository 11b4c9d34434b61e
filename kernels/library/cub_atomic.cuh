#pragma once

#include "kernels/library/cub_environment.cuh"

namespace wf {

// With no promise of the same bits each time, CUB zeroes the output and launches once; each block
// adds its result atomically.
template <class Op>
cudaError_t cub_atomic(LibraryCall& call) {
  return cub_sum_with<Op>(cuda::execution::determinism::not_guaranteed, call);
}

}  // namespace wf
