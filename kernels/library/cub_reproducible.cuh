#pragma once

#include "kernels/library/cub_environment.cuh"

namespace wf {

// For the same bits on every GPU, CUB splits each float over a few bins of fixed exponent ranges,
// in which the order of adding does not matter.
template <class Op>
cudaError_t cub_reproducible(LibraryCall& call) {
  return cub_sum_with<Op>(cuda::execution::determinism::gpu_to_gpu, call);
}

}  // namespace wf
