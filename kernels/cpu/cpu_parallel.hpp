#pragma once

#include <algorithm>
#include <array>
#include <span>

#include <parallel/algorithm>
#include <warpfold/operations.cuh>

namespace wf::cpu_parallel {

// Threads take whole tiles. Below a few of them, waking the threads costs more than it saves.
constexpr size_t tile = 8192;
constexpr size_t threads_from = 8 * tile;

// Many running results that do not wait for each other, which the compiler keeps in SIMD registers.
template <class Op>
typename Op::Value reduce_tile(size_t i, size_t end, const auto*... inputs) {
  constexpr size_t lanes = 32;
  auto value = Op::identity();
  if constexpr (sizeof value <= 8) {  // a statistic's larger struct does not fit a SIMD lane
    if (i + lanes <= end) {
      std::array<typename Op::Value, lanes> partial;
      partial.fill(value);
      for (; i + lanes <= end; i += lanes) {
#pragma omp simd
        for (size_t k = 0; k < lanes; ++k) {
          partial[k] = Op::combine(partial[k], Op::load(inputs[i + k]..., i + k));
        }
      }
      for (size_t k = 0; k < lanes; ++k) {
        value = Op::combine(value, partial[k]);
      }
    }
  }
  for (; i < end; ++i) {
    value = Op::combine(value, Op::load(inputs[i]..., i));
  }
  return value;
}

// Takes in the tile that starts at `first`.
template <class Op>
[[gnu::noinline]] typename Op::Value fold_tile(typename Op::Value value,
                                               std::span<const typename Op::Element> in,
                                               size_t first, auto... second) {
  const auto part = in.subspan(first, std::min(tile, in.size() - first));
  if constexpr (requires { typename Op::Order; }) {
    // Indices do not vectorise: find the tile's best value, and look for it only if it wins.
    using Order = typename Op::Order;
    const auto best = reduce_tile<Order>(0, part.size(), part.data());
    if (value.index == warpfold::no_index || Order::beats(best, value.value)) {
      const auto place = std::ranges::find_if(
          part, [&](auto x) { return !Order::beats(best, Order::load(x, 0)); });
      value = {best, first + (place - part.begin())};
    }
    return value;
  } else {
    return Op::combine(value, reduce_tile<Op>(first, first + part.size(), in.data(), second...));
  }
}

// On the calling thread, for one of many rows or segments that the threads share out.
template <class Op>
auto reduce_row(std::span<const typename Op::Element> in, auto... second) {
  auto value = Op::identity();
  for (size_t first = 0; first < in.size(); first += tile) {
    value = fold_tile<Op>(value, in, first, second...);
  }
  return warpfold::Finalizer<Op>::finalize(value, in.size());
}

// `second` is nothing, or a second input.
template <class Op>
auto reduce(std::span<const typename Op::Element> in, auto... second) {
  auto total = Op::identity();
#pragma omp parallel if (in.size() >= threads_from)
  {
    auto value = Op::identity();
#pragma omp for schedule(static) nowait
    for (size_t first = 0; first < in.size(); first += tile) {
      value = fold_tile<Op>(value, in, first, second...);
    }
#pragma omp critical
    total = Op::combine(total, value);
  }
  return warpfold::Finalizer<Op>::finalize(total, in.size());
}

inline void histogram(std::span<const uint8_t> in, std::span<uint64_t, 256> bins) {
  std::ranges::fill(bins, 0);
#pragma omp parallel if (in.size() >= threads_from)
  {
    // With four copies, a run of equal bytes does not wait on one counter.
    std::array<std::array<uint64_t, 256>, 4> copies{};
#pragma omp for schedule(static) nowait
    for (size_t i = 0; i < in.size(); ++i) {
      ++copies[i % 4][in[i]];
    }
#pragma omp critical
    for (size_t bin = 0; bin < bins.size(); ++bin) {
      bins[bin] += copies[0][bin] + copies[1][bin] + copies[2][bin] + copies[3][bin];
    }
  }
}

inline void sort(std::span<int32_t> data) {
  __gnu_parallel::sort(data.data(), data.data() + data.size());
}

}  // namespace wf::cpu_parallel
