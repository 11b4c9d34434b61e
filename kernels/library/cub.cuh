// CUB, called as its documentation shows. The scratch is allocated once, outside the timing.
#pragma once

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/std/functional>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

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

// Where a row or a segment starts.
struct StartOf {
  __host__ __device__ int64_t operator()(int64_t k) const {
    return offsets != nullptr ? offsets[k] : k * width;
  }
  const int64_t* offsets;
  int64_t width;
};

// An output iterator that stores CUB's key and value as an Indexed. CUB marks an empty segment by
// the key 1 and the type's limit.
template <class Op>
struct IndexedOutput {
  // NOLINTBEGIN(readability-identifier-naming): as every iterator has them
  using iterator_category = cuda::std::random_access_iterator_tag;
  using difference_type = int64_t;
  using value_type = void;
  using pointer = void;
  using reference = void;
  // NOLINTEND(readability-identifier-naming)

  struct Slot {
    template <class Pair>
    __host__ __device__ Slot& operator=(const Pair& pair) {
      using Limits = cuda::std::numeric_limits<typename Op::Element>;
      const auto& [key, element] = pair;
      const auto value = Op::Order::load(element, 0);
      const auto limit = Op::Order::load(is_argmin<Op> ? Limits::max() : Limits::lowest(), 0);
      *out = {value, key == 1 && value == limit ? warpfold::no_index : static_cast<uint64_t>(key)};
      return *this;
    }
    typename Op::Value* out;
  };

  __host__ __device__ Slot operator*() const { return {out}; }
  __host__ __device__ Slot operator[](int64_t k) const { return {out + k}; }
  __host__ __device__ IndexedOutput operator+(int64_t k) const { return {out + k}; }
  __host__ __device__ IndexedOutput& operator+=(int64_t k) { return *this = *this + k; }

  typename Op::Value* out;
};

// `segments` is their count and then their size, or their count, starts and ends.
template <class Op, class... Segments>
cudaError_t cub_reduce_each(LibraryCall& call, Segments... segments) {
  using cub::DeviceSegmentedReduce;
  const auto* in = input_of<Op>(call);
  void* scratch = call.scratch;
  size_t& bytes = call.scratch_bytes;

  if constexpr (is_argmin<Op> || is_argmax<Op>) {
    const IndexedOutput<Op> out{result_of<Op>(call)};
    if constexpr (is_argmin<Op>) {
      return DeviceSegmentedReduce::ArgMin(scratch, bytes, in, out, segments..., call.stream);
    } else {
      return DeviceSegmentedReduce::ArgMax(scratch, bytes, in, out, segments..., call.stream);
    }
  } else {
    return DeviceSegmentedReduce::Reduce(scratch, bytes, converted<Op>(in), result_of<Op>(call),
                                         segments..., functor_of<Op>(), Op::identity(),
                                         call.stream);
  }
}

template <class Op>
cudaError_t cub_segmented_reduce(LibraryCall& call) {
  const auto count = static_cast<int64_t>(call.outputs);
#if CUB_VERSION >= 300100
  if (!call.segmented && call.width > 0 && call.width <= INT32_MAX) {
    return cub_reduce_each<Op>(call, count, static_cast<int>(call.width));
  }
#elif CUB_VERSION < 300000
  if (count > INT32_MAX) {
    return cudaErrorInvalidValue;
  }
#endif
  const auto starts = thrust::make_transform_iterator(
      thrust::counting_iterator<int64_t>(0),
      StartOf{call.segmented ? call.offsets : nullptr, static_cast<int64_t>(call.width)});
  return cub_reduce_each<Op>(call, count, starts, starts + 1);
}

}  // namespace wf
