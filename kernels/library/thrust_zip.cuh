// Finding an index with Thrust's general reduction: pair each element with its index, and keep the
// better pair.
#pragma once

#include <cuda/std/tuple>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform_reduce.h>

#include "kernels/library/elements.cuh"

namespace wf {

template <class Op>
struct Pair {
  template <class Tuple>
  __host__ __device__ typename Op::Value operator()(const Tuple& tuple) const {
    return Op::load(cuda::std::get<0>(tuple), cuda::std::get<1>(tuple));
  }
};

template <class Op>
struct Better {
  using Value = typename Op::Value;
  __host__ __device__ Value operator()(Value a, Value b) const { return Op::combine(a, b); }
};

template <class Op, class Indices>
void reduce_pairs(const LibraryCall& call, Indices indices) {
  const auto pairs = thrust::make_zip_iterator(input_of<Op>(call), indices);
  *result_of<Op>(call) =
      thrust::transform_reduce(thrust::cuda::par.on(call.stream), pairs, pairs + call.n, Pair<Op>(),
                               Op::identity(), Better<Op>());
}

}  // namespace wf
