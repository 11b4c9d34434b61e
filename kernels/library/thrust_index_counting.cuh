#pragma once

#include <thrust/iterator/counting_iterator.h>

#include "kernels/library/thrust_zip.cuh"

namespace wf {

// A counting iterator works each index out when it is read, and takes no memory.
template <class Op>
void thrust_index_counting(const LibraryCall& call) {
  reduce_pairs<Op>(call, thrust::counting_iterator<uint64_t>(0));
}

}  // namespace wf
