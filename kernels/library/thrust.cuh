// Thrust, called as its documentation shows. Each call allocates its own scratch, waits for the
// GPU and returns the result to the host, and all of that is in its time.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/reduce.h>
#include <thrust/transform_reduce.h>

#include "kernels/library/elements.cuh"

namespace wf {

template <class Op>
void thrust_reduce(const LibraryCall& call) {
  const auto on_device = thrust::cuda::par.on(call.stream);
  const auto* first = input_of<Op>(call);
  const auto* last = first + call.n;
  auto& result = *result_of<Op>(call);

  if constexpr (is_argmin<Op>) {
    result.index =
        call.n == 0 ? warpfold::no_index : thrust::min_element(on_device, first, last) - first;
  } else if constexpr (is_argmax<Op>) {
    result.index =
        call.n == 0 ? warpfold::no_index : thrust::max_element(on_device, first, last) - first;
  } else if constexpr (sizeof(*first) == 2) {
    result = thrust::transform_reduce(on_device, first, last, Convert<Op>(), Op::identity(),
                                      functor_of<Op>());
  } else {
    result = thrust::reduce(on_device, first, last, Op::identity(), functor_of<Op>());
  }
}

struct RowOf {
  __host__ __device__ uint64_t operator()(uint64_t i) const { return i / width; }
  uint64_t width;
};

// Rows are runs of equal keys. Their sums stay on the GPU.
template <class Op>
void thrust_reduce_rows(const LibraryCall& call) {
  const auto rows =
      thrust::make_transform_iterator(thrust::counting_iterator<uint64_t>(0), RowOf{call.width});
  thrust::reduce_by_key(thrust::cuda::par.on(call.stream), rows, rows + call.n,
                        thrust::make_transform_iterator(input_of<Op>(call), Convert<Op>()),
                        thrust::make_discard_iterator(), result_of<Op>(call));
}

}  // namespace wf
