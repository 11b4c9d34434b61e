#pragma once

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "kernels/library/library.hpp"

namespace wf {

// A radix sort: several passes between the input and a second array that Thrust allocates.
inline void thrust_sort(const LibraryCall& call) {
  auto* keys = static_cast<int32_t*>(call.input);
  thrust::sort(thrust::cuda::par.on(call.stream), keys, keys + call.n);
}

}  // namespace wf
