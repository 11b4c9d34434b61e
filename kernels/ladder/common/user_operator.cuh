// Makes the struct of --operator one that the lesson kernels and the library can take.
// WARPFOLD_OPERATOR is its name.
#pragma once

#include "common/shapes.cuh"

// The struct may be a template over the element type.
template <class T, class Op>
__device__ Op operator_for();
template <class T, template <class...> class Op>
__device__ Op<T> operator_for();

template <class T>
constexpr int kind_of_number = !is_integer<T> ? 2
                               : T(-1) < T(0) ? 1
                                              : 0;

template <class T, class Op = decltype(operator_for<T, ::WARPFOLD_OPERATOR>())>
struct UserOperator {
  using Element = T;
  using Value = typename Op::Value;
  using Result = ResultOf<Op>;

  static __device__ constexpr bool takes_these_elements() {
    using Own = typename Op::Element;
    if constexpr (__is_class(T) || __is_class(Own)) {
      return __is_class(T) && __is_class(Own) && sizeof(T) == sizeof(Own);
    } else {
      return sizeof(T) == sizeof(Own) && kind_of_number<T> == kind_of_number<Own>;
    }
  }
  static_assert(takes_these_elements(), "the operator's Element is not the type of --type");
  static_assert(!__is_class(Result) && (sizeof(Result) == 4 || sizeof(Result) == 8),
                "the result must be one number of 32 or 64 bits; add a Result and a finalize()");
  static_assert(sizeof(Value) <= 128, "a Value has at most 128 bytes");

  static __device__ Value identity() { return Op::identity(); }
  static __device__ Value load(T x, size_t i) {
    typename Op::Element own;
    memcpy(&own, &x, sizeof x);
    return Op::load(own, i);
  }
  static __device__ Value combine(Value a, Value b) { return Op::combine(a, b); }
  static __device__ Result finalize(Value value, size_t n) { return result_of<Op>(value, n); }
};

// Never launched: the engine reads the three numbers from its mangled name.
template <unsigned ValueBytes, unsigned ResultBytes, unsigned Kind>
__global__ void operator_sizes() {}

// The reference for a user's operator, in two launches with no shared memory and no shuffle. Each
// output's elements are cut into parts, a thread takes one part in order, and then a thread takes
// the parts in order. `offsets` is null unless there are segments.
template <class Op>
__global__ void reference_parts(const typename Op::Element* in, const size_t* offsets,
                                typename Op::Value* partials, size_t outputs, size_t rows,
                                size_t cols, size_t parts) {
  const size_t thread = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  const size_t o = thread / parts;
  if (o >= outputs) {
    return;
  }
  const size_t first = offsets != nullptr ? offsets[o] : o / cols * rows * cols + o % cols;
  const size_t count = offsets != nullptr ? offsets[o + 1] - first : rows;
  const size_t share = (count + parts - 1) / parts;
  auto value = Op::identity();
  for (size_t i = thread % parts * share; i < count && i < (thread % parts + 1) * share; ++i) {
    value = Op::combine(value, Op::load(in[first + i * cols], i));
  }
  partials[thread] = value;
}

template <class Op>
__global__ void reference_outputs(const typename Op::Value* partials, const size_t* offsets,
                                  ResultOf<Op>* out, size_t outputs, size_t rows, size_t parts) {
  const size_t o = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (o >= outputs) {
    return;
  }
  auto value = Op::identity();
  for (size_t part = 0; part < parts; ++part) {
    value = Op::combine(value, partials[o * parts + part]);
  }
  out[o] = result_of<Op>(value, offsets != nullptr ? offsets[o + 1] - offsets[o] : rows);
}
