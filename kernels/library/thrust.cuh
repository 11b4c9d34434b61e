// Thrust, called as its documentation shows. Each call allocates its own scratch, waits for the
// GPU and returns the result to the host, and all of that is in its time.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/functional.h>
#include <thrust/reduce.h>
#include <thrust/transform_reduce.h>

#include "kernels/library/elements.cuh"

namespace wf {

template <class Op>
auto thrust_functor() {
  using Value = typename Op::Value;
  if constexpr (is_sum<Op>) {
    return cuda::std::plus<Value>();
  } else if constexpr (is_product<Op>) {
    return cuda::std::multiplies<Value>();
  } else if constexpr (is_min<Op>) {
    return thrust::minimum<Value>();
  } else {
    return thrust::maximum<Value>();
  }
}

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
                                      thrust_functor<Op>());
  } else {
    result = thrust::reduce(on_device, first, last, Op::identity(), thrust_functor<Op>());
  }
}

}  // namespace wf
