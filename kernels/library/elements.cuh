// What the library calls share: the element types, and a view of an operation by its kind.
#pragma once

#include <type_traits>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/functional.h>
#include <thrust/iterator/transform_iterator.h>

#include "kernels/dispatch.hpp"
#include "kernels/library/library.hpp"

namespace wf {

/// Calls `work.operator()<Op>()` with the header library's type for a fold.
template <class Work>
LibraryKernel with_fold(const LibraryChoice& choice, Work work) {
  return with_element<__half, __nv_bfloat16>(choice.type, [&]<class T>() -> LibraryKernel {
    return with_basic_operator<T>(choice.op, work);
  });
}

template <class Op>
constexpr bool is_sum = std::is_same_v<Op, warpfold::Sum<typename Op::Element, typename Op::Value>>;
template <class Op>
constexpr bool is_product = std::is_same_v<Op, warpfold::Product<typename Op::Element>>;
template <class Op>
constexpr bool is_min = std::is_same_v<Op, warpfold::Min<typename Op::Element>>;
template <class Op>
constexpr bool is_max = std::is_same_v<Op, warpfold::Max<typename Op::Element>>;
template <class Op>
constexpr bool is_argmin = std::is_same_v<Op, warpfold::ArgMin<typename Op::Element>>;
template <class Op>
constexpr bool is_argmax = std::is_same_v<Op, warpfold::ArgMax<typename Op::Element>>;

template <class Op>
const typename Op::Element* input_of(const LibraryCall& call) {
  return static_cast<const typename Op::Element*>(call.input);
}

template <class Op>
typename Op::Value* result_of(const LibraryCall& call) {
  return static_cast<typename Op::Value*>(call.result);
}

/// `float + __half` is ambiguous, so 16-bit floats are converted as they are read.
template <class Op>
struct Convert {
  __host__ __device__ typename Op::Value operator()(typename Op::Element x) const {
    return Op::load(x, 0);
  }
};

template <class Op>
auto converted(const typename Op::Element* in) {
  if constexpr (sizeof(*in) == 2) {
    return thrust::make_transform_iterator(in, Convert<Op>());
  } else {
    return in;
  }
}

template <class Op>
auto functor_of() {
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

}  // namespace wf
