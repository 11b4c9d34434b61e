// What every lesson kernel includes: the operations, the element types, and the small kernels that
// some launch plans need around a lesson's kernel.
#pragma once

#include <warpfold/detail/vectors.cuh>
#include <warpfold/operations.cuh>

using namespace warpfold;
using warpfold::detail::is_integer;
using warpfold::detail::Split;
using warpfold::detail::Vector;

// Enough of the 16-bit floats to read them. The toolkit's own headers would take longer to compile
// than the kernel, and would have to be installed.
struct f16 {  // NOLINT(readability-identifier-naming): spelled like a built-in type
  uint16_t bits;
  __device__ explicit operator float() const {
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(bits));
    return wide;
  }
};

struct bf16 {  // NOLINT(readability-identifier-naming)
  uint16_t bits;
  __device__ explicit operator float() const { return __uint_as_float(uint32_t{bits} << 16); }
};

// E4M3. Its fields go into a half's, whose exponent has a bias that is 8 higher.
struct fp8 {  // NOLINT(readability-identifier-naming)
  uint8_t bits;
  __device__ explicit operator float() const {
    const f16 half{static_cast<uint16_t>((bits & 0x80) << 8 | (bits & 0x7f) << 7)};
    return (bits & 0x7f) == 0x7f ? NAN : 256 * static_cast<float>(half);
  }
};

// The upper byte of a half.
struct e5m2 {  // NOLINT(readability-identifier-naming)
  uint8_t bits;
  __device__ explicit operator float() const {
    return static_cast<float>(f16{static_cast<uint16_t>(bits << 8)});
  }
};

constexpr unsigned all_lanes = 0xffffffff;

// Lets a value travel between lanes together with its index.
template <class T>
// NOLINTNEXTLINE(readability-identifier-naming): an overload of CUDA's own
__device__ Indexed<T> __shfl_down_sync(unsigned mask, Indexed<T> x, unsigned distance) {
  return {__shfl_down_sync(mask, x.value, distance), __shfl_down_sync(mask, x.index, distance)};
}

// Combines `value` with each element of a vector whose first element has this index.
template <class Op, class In>
__device__ typename Op::Value fold(typename Op::Value value, Vector<In> vector, size_t index) {
#pragma unroll
  for (unsigned k = 0; k < Vector<In>::size; ++k) {
    value = Op::combine(value, Op::load(vector.item[k], index + k));
  }
  return value;
}

// Runs before a kernel that combines into its output atomically.
template <class Op>
__global__ void set_identity(typename Op::Value* out) {
  out[threadIdx.x] = Op::identity();
}

// Runs before a kernel that builds its tree in the input, if a partial result would not fit there.
template <class Op, class In>
__global__ void widen(const In* in, typename Op::Value* out, size_t n) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < n) {
    out[i] = Op::load(in[i], i);
  }
}

// Runs first if the operation has two inputs.
template <class In>
__device__ const In* second_input;
template <class In>
__global__ void set_second_input(const In* in) {
  second_input<In> = in;
}

// Runs last if the operation has a finalize().
template <class Op>
__global__ void finalize(const typename Op::Value* value, typename Op::Result* out, size_t n) {
  *out = Op::finalize(*value, n);
}

// Padded, so that an array of them can be read as vectors.
template <class T>
struct alignas(T) alignas(sizeof(T) > 8   ? 16
                          : sizeof(T) > 4 ? 8
                                          : 4) Partial {
  T value;
};

// A lesson kernel calls load() on elements and on partial results alike. Where load() transforms,
// as a sum of squares does, partial results get a type of their own, which it leaves alone.
template <class Op, unsigned Inputs>
struct Transformed {
  using Element = typename Op::Element;
  using Value = Partial<typename Op::Value>;

  static __device__ Value identity() { return {Op::identity()}; }
  static __device__ Value load(Value partial, size_t /*i*/) { return partial; }
  static __device__ Value load(Element x, size_t i) {
    if constexpr (Inputs == 2) {
      return {Op::load(x, second_input<Element>[i], i)};
    } else {
      return {Op::load(x, i)};
    }
  }
  static __device__ Value combine(Value a, Value b) { return {Op::combine(a.value, b.value)}; }
};

template <class T>
// NOLINTNEXTLINE(readability-identifier-naming)
__device__ Partial<T> __shfl_down_sync(unsigned mask, Partial<T> x, unsigned distance) {
  return warpfold::detail::map_words(
      x, [=](unsigned w) { return __shfl_down_sync(mask, w, distance); });
}
