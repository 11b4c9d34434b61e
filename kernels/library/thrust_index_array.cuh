#pragma once

#include <memory>

#include <thrust/device_malloc.h>
#include <thrust/sequence.h>

#include "kernels/library/thrust_zip.cuh"

namespace wf {

// The indices are allocated, written to memory, and read back beside the elements.
template <class Op>
void thrust_index_array(const LibraryCall& call) {
  const std::unique_ptr<uint64_t, decltype(&cudaFree)> indices(
      thrust::device_malloc<uint64_t>(call.n).get(), cudaFree);
  thrust::sequence(thrust::cuda::par.on(call.stream), indices.get(), indices.get() + call.n);
  reduce_pairs<Op>(call, indices.get());
}

}  // namespace wf
