#pragma once

#include <algorithm>
#include <span>

#include <warpfold/operations.cuh>

namespace wf::cpu_sequential {

// One running result, and one element after another. `second` is nothing, or a second input.
template <class Op>
auto reduce(std::span<const typename Op::Element> in, auto... second) {
  auto value = Op::identity();
  for (size_t i = 0; i < in.size(); ++i) {
    value = Op::combine(value, Op::load(in[i], second[i]..., i));
  }
  return warpfold::Finalizer<Op>::finalize(value, in.size());
}

inline void histogram(std::span<const uint8_t> in, std::span<uint64_t, 256> bins) {
  std::ranges::fill(bins, 0);
  for (const uint8_t x : in) {
    ++bins[x];
  }
}

inline void sort(std::span<int32_t> data) {
  std::ranges::sort(data);
}

}  // namespace wf::cpu_sequential
