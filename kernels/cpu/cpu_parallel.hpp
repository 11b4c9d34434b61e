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
typename Op::Value reduce_tile(std::span<const typename Op::Element> in) {
  constexpr size_t lanes = 32;
  std::array<typename Op::Value, lanes> partial;
  partial.fill(Op::identity());
  size_t i = 0;
  for (; i + lanes <= in.size(); i += lanes) {
#pragma omp simd
    for (size_t k = 0; k < lanes; ++k) {
      partial[k] = Op::combine(partial[k], Op::load(in[i + k], 0));
    }
  }
  auto value = Op::identity();
  for (size_t k = 0; k < lanes; ++k) {
    value = Op::combine(value, partial[k]);
  }
  for (; i < in.size(); ++i) {
    value = Op::combine(value, Op::load(in[i], 0));
  }
  return value;
}

// Takes in the tile that starts at `first`.
template <class Op>
typename Op::Value fold_tile(typename Op::Value value, std::span<const typename Op::Element> in,
                             size_t first) {
  const auto part = in.subspan(first, std::min(tile, in.size() - first));
  if constexpr (requires { value.index; }) {
    // Indices do not vectorise: find the tile's best value, and look for it only if it wins.
    using Order = typename Op::Order;
    const auto best = reduce_tile<Order>(part);
    if (value.index == warpfold::no_index || Order::beats(best, value.value)) {
      const auto place = std::ranges::find_if(
          part, [&](auto x) { return !Order::beats(best, Order::load(x, 0)); });
      value = {best, first + (place - part.begin())};
    }
    return value;
  } else {
    return Op::combine(value, reduce_tile<Op>(part));
  }
}

template <class Op>
typename Op::Value reduce(std::span<const typename Op::Element> in) {
  auto total = Op::identity();
#pragma omp parallel if (in.size() >= threads_from)
  {
    auto value = Op::identity();
#pragma omp for schedule(static) nowait
    for (size_t first = 0; first < in.size(); first += tile) {
      value = fold_tile<Op>(value, in, first);
    }
#pragma omp critical
    total = Op::combine(total, value);
  }
  return total;
}

inline void histogram(std::span<const uint8_t> in, std::span<uint64_t, 256> bins) {
  std::ranges::fill(bins, 0);
#pragma omp parallel if (in.size() >= threads_from)
  {
    // With four copies, a run of equal bytes does not wait on one counter.
    std::array<std::array<uint64_t, 256>, 4> own{};
#pragma omp for schedule(static) nowait
    for (size_t i = 0; i < in.size(); ++i) {
      ++own[i % 4][in[i]];
    }
#pragma omp critical
    for (size_t bin = 0; bin < bins.size(); ++bin) {
      bins[bin] += own[0][bin] + own[1][bin] + own[2][bin] + own[3][bin];
    }
  }
}

inline void sort(std::span<int32_t> data) {
  __gnu_parallel::sort(data.data(), data.data() + data.size());
}

}  // namespace wf::cpu_parallel
