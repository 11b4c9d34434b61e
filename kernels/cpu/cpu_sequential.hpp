#pragma once

#include <algorithm>
#include <array>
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

constexpr size_t most_columns = 256;

// Neighbouring columns advance together, so that memory is read along the rows.
template <class Op>
void reduce_columns(const typename Op::Element* in, size_t rows, size_t stride,
                    std::span<warpfold::ResultOf<Op>> out, auto... second) {
  std::array<typename Op::Value, most_columns> values;
  std::fill_n(values.begin(), out.size(), Op::identity());
  for (size_t row = 0; row < rows; ++row) {
    for (size_t c = 0, i = row * stride; c < out.size(); ++c, ++i) {
      values[c] = Op::combine(values[c], Op::load(in[i], second[i]..., row));
    }
  }
  for (size_t c = 0; c < out.size(); ++c) {
    out[c] = warpfold::Finalizer<Op>::finalize(values[c], rows);
  }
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
