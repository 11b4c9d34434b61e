// Shapes that reach each path of the header library's kernels, and their answers by a plain loop.
#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <warpfold/statistics.cuh>

#include "tests/support/fingerprint.cuh"

namespace wf::test {

struct FoldShape {
  uint64_t outer;
  uint64_t reduced;
  uint64_t inner;
  std::vector<int64_t> offsets = {};  // with these, `outer` segments within `reduced` elements

  uint64_t elements() const { return offsets.empty() ? outer * reduced * inner : reduced; }
  uint64_t outputs() const { return outer * inner; }
  std::string name() const {
    return (offsets.empty() ? "" : "segments of ") + std::to_string(outer) + " x " +
           std::to_string(reduced) + " x " + std::to_string(inner);
  }
};

inline FoldShape segments_at(uint64_t n, const std::vector<int64_t>& offsets) {
  return {offsets.size() - 1, n, 1, offsets};
}

/// A few elements before and after belong to no segment.
template <class Length>
FoldShape segments_of(uint64_t count, Length length_of) {
  std::vector<int64_t> offsets{5};
  for (uint64_t s = 0; s < count; ++s) {
    offsets.push_back(offsets.back() + static_cast<int64_t>(length_of(s)));
  }
  return segments_at(offsets.back() + 3, offsets);
}

/// The longest have some tens of thousands of elements, times `scale`.
inline std::vector<FoldShape> fold_shapes(uint64_t scale) {
  std::mt19937 random(1);
  return {
      // whole arrays
      {1, 0, 1},
      {1, 77, 1},
      {1, 9001, 1},
      {1, 66001 * scale, 1},
      // rows
      {5, 0, 1},
      {0, 5, 1},
      {300 * scale, 1, 1},
      {1500 * scale, 3, 1},
      {70 * scale, 32, 1},
      {50 * scale, 101, 1},
      {17 * scale, 1031, 1},
      {3, 2051, 1},
      {2, 17001 * scale, 1},
      // the columns of small matrices
      {2, 0, 3},
      {1, 5, 0},
      {2, 3, 4},
      {301 * scale, 2, 3},
      {41 * scale, 33, 2},
      {3, 101, 17},
      // of larger ones
      {1, 0, 17000},
      {1, 9001 * scale, 2},
      {1, 6001 * scale, 3},
      {1, 200 * scale, 100},
      {1, 3, 6051 * scale},
      {1, 67 * scale, 301},
      {1, 17, 1024},
      {1, 700 * scale, 130},
      {7 * scale, 45, 97},
      // segments
      segments_at(6, {0, 0, 2, 2, 6}),
      segments_at(6, {1, 3, 3}),
      segments_at(0, {0, 0, 0}),
      segments_at(4, {2}),
      segments_of(1500 * scale, [&](uint64_t) { return random() % 6; }),
      segments_of(40 * scale, [&](uint64_t) { return random() % 500; }),
      segments_of(64 * scale, [](uint64_t) { return 128; }),
      segments_of(900 * scale, [](uint64_t s) { return s % 400 == 300 ? 3000 : 0; }),
      segments_of(501 * scale, [=](uint64_t s) { return s == 500 * scale ? 20000 * scale : 1; })};
}

/// Small whole numbers, many of them equal.
template <class T>
std::vector<T> fold_input(uint64_t n, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<T> elements(n);
  for (T& x : elements) {
    x = static_cast<T>(static_cast<int>(random() % 101) - 50);
  }
  return elements;
}

/// Results as numbers: an index for ArgMin and ArgMax.
template <class Result>
double number_of(Result result) {
  if constexpr (requires { result.index; }) {
    return static_cast<double>(result.index);
  } else {
    return static_cast<double>(result);
  }
}

/// Those that go into one output.
template <class T>
std::vector<T> elements_of(const FoldShape& shape, uint64_t output, const std::vector<T>& in) {
  const bool plain = shape.offsets.empty();
  const uint64_t first =
      plain ? output / shape.inner * shape.reduced * shape.inner + output % shape.inner
            : shape.offsets[output];
  std::vector<T> elements(plain ? shape.reduced : shape.offsets[output + 1] - first);
  for (uint64_t i = 0; i < elements.size(); ++i) {
    elements[i] = in[first + i * shape.inner];
  }
  return elements;
}

/// `second` is used if the operation has two inputs.
template <class Op, unsigned Inputs, class T>
double fold_on_host(const FoldShape& shape, uint64_t output, const std::vector<T>& in,
                    const std::vector<T>& second) {
  const std::vector<T> x = elements_of(shape, output, in);
  const std::vector<T> y = Inputs == 2 ? elements_of(shape, output, second) : std::vector<T>();
  auto value = Op::identity();
  for (uint64_t i = 0; i < x.size(); ++i) {
    if constexpr (Inputs == 2) {
      value = Op::combine(value, Op::load(x[i], y[i], i));
    } else {
      value = Op::combine(value, Op::load(x[i], i));
    }
  }
  return number_of(warpfold::Finalizer<Op>::finalize(value, x.size()));
}

/// fold(shape, in, second, skew) gives the results of the kernel under test, with its first input
/// `skew` elements past an aligned address. Every second shape is aligned, beginning at `turn`.
template <class Op, unsigned Inputs = 1, class Fold>
void expect_like_host(Fold fold, const std::vector<FoldShape>& shapes, unsigned turn,
                      double tolerance = 0) {
  for (const FoldShape& shape : shapes) {
    const auto in = fold_input<typename Op::Element>(shape.elements(), 1);
    const auto second = fold_input<typename Op::Element>(Inputs == 2 ? shape.elements() : 0, 2);
    SCOPED_TRACE(shape.name());
    const std::vector<warpfold::ResultOf<Op>> results = fold(shape, in, second, turn++ % 2 * 3);
    ASSERT_EQ(results.size(), shape.outputs());
    for (uint64_t k = 0; k < results.size(); ++k) {
      const double got = number_of(results[k]);
      const double wanted = fold_on_host<Op, Inputs>(shape, k, in, second);
      if (got != wanted && !(std::isnan(got) && std::isnan(wanted))) {
        ASSERT_NEAR(got, wanted, tolerance * (1 + std::abs(wanted))) << "output " << k;
      }
    }
  }
}

}  // namespace wf::test
