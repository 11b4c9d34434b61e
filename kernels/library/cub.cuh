// CUB, called as its documentation shows. The scratch is allocated once, outside the timing.
#pragma once

#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>

#include "kernels/library/elements.cuh"

namespace wf {

template <class Op>
cudaError_t cub_reduce(LibraryCall& call) {
  using cub::DeviceReduce;
  using Element = typename Op::Element;
  using Arithmetic = std::conditional_t<is_sum<Op>, cuda::std::plus<>, cuda::std::multiplies<>>;
  const Element* in = input_of<Op>(call);
  auto* out = result_of<Op>(call);
  const auto n = static_cast<int64_t>(call.n);
  void* scratch = call.scratch;
  size_t& bytes = call.scratch_bytes;

  if constexpr (is_argmin<Op> || is_argmax<Op>) {
    auto* value = reinterpret_cast<Element*>(out);
    auto* index = reinterpret_cast<int64_t*>(out) + 1;
    if constexpr (is_argmin<Op>) {
      return DeviceReduce::ArgMin(scratch, bytes, in, value, index, n, call.stream);
    } else {
      return DeviceReduce::ArgMax(scratch, bytes, in, value, index, n, call.stream);
    }
  } else if constexpr (is_min<Op>) {
    return DeviceReduce::Min(scratch, bytes, in, out, n, call.stream);
  } else if constexpr (is_max<Op>) {
    return DeviceReduce::Max(scratch, bytes, in, out, n, call.stream);
  } else if constexpr (sizeof(Element) == 2) {
    return DeviceReduce::TransformReduce(scratch, bytes, in, out, n, Arithmetic(), Convert<Op>(),
                                         Op::identity(), call.stream);
  } else if constexpr (is_sum<Op>) {
    return DeviceReduce::Sum(scratch, bytes, in, out, n, call.stream);
  } else {
    return DeviceReduce::Reduce(scratch, bytes, in, out, n, Arithmetic(), Op::identity(),
                                call.stream);
  }
}

}  // namespace wf
