#include "engine/reference/formulas.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <vector>

#include "engine/core/accumulator.hpp"
#include "engine/reference/elements.hpp"

namespace wf {
namespace {

using Wide = long double;
constexpr Wide unbounded = HUGE_VALL;

/// Neumaier's compensated sum, and the sum of the finite terms' magnitudes.
struct WideTotal {
  void add(Wide x) {
    const Wide next = high + x;
    if (std::isfinite(next)) {
      low += std::abs(high) < std::abs(x) ? (x - next) + high : (high - next) + x;
    }
    high = next;
  }
  void merge(const WideTotal& other) {
    add(other.high);
    low += other.low;
    magnitudes += other.magnitudes;
  }
  Wide sum() const { return high + low; }

  Wide high = 0;
  Wide low = 0;
  Wide magnitudes = 0;
};

/// An integer sum or product, modulo 2^64 and rounded.
template <bool Multiplies>
struct WrappingTotal {
  void merge(const WrappingTotal& other) {
    bits = Multiplies ? bits * other.bits : bits + other.bits;
    rounded = Multiplies ? std::clamp(rounded * other.rounded, -0x1p100L, 0x1p100L)
                         : rounded + other.rounded;
  }

  uint64_t bits = Multiplies ? 1 : 0;
  Wide rounded = Multiplies ? 1 : 0;
};

uint64_t bits_of_integer(Wide x) {
  return x < 0 ? static_cast<uint64_t>(static_cast<int64_t>(x)) : static_cast<uint64_t>(x);
}

struct WideProduct {
  void merge(const WideProduct& other) {
    int shift = 0;
    significand = std::frexp(significand * other.significand, &shift);
    exponent += shift + other.exponent;
    greatest = std::min(greatest * other.greatest, 0x1p2000L);
    least = std::max(least * other.least, 0x1p-2000L);
  }

  Wide significand = 1;
  int64_t exponent = 0;
  // The magnitudes that a partial product can reach, in the worst order.
  Wide greatest = 1;
  Wide least = 1;
};

/// NaN beats any number, and of equal ones the first wins.
template <bool Greatest>
struct FirstExtreme {
  void merge(const FirstExtreme& later) {
    const bool beats =
        !std::isnan(value) && !(Greatest ? later.value <= value : later.value >= value);
    if (beats || index == no_index) {
      *this = later;
    }
  }

  Wide value = 0;
  uint64_t index = no_index;
};

struct BothExtremes {
  void merge(const BothExtremes& later) {
    least.merge(later.least);
    greatest.merge(later.greatest);
  }

  FirstExtreme<false> least;
  FirstExtreme<true> greatest;
};

template <class T>
Wide widened(T x) {
  if constexpr (Real<T>) {
    return static_cast<double>(x);
  } else {
    return x;
  }
}

}  // namespace

Formulas::Formulas(const InputSpec& input, const std::byte* elements)
    : input_(input),
      op_(info_of(input.op)),
      result_(info_of(accumulator_of(input))),
      elements_(elements),
      element_bytes_(size_of(input.type)),
      second_(op_.device.inputs == 2 ? input.n : 0),
      unit_roundoff_(result_.bytes == 4 ? 0x1p-24 : 0x1p-53),
      least_normal_(result_.bytes == 4 ? FLT_MIN : DBL_MIN),
      greatest_(result_.bytes == 4 ? FLT_MAX : DBL_MAX) {
  with_element_type(input.type, [&]<class T>() {
    read_ = [](const std::byte* bytes) { return widened(load_from<T>(bytes)); };
    greatest_element_ = widened(saturated<std::conditional_t<Real<T>, double, T>>(HUGE_VAL));
    least_element_ = widened(saturated<std::conditional_t<Real<T>, double, T>>(-HUGE_VAL));
  });
}

/// `take(tally, element's index, its place in the slice)`. A long slice is shared out in pieces,
/// which merge in order, so that the answer is the same on any number of cores.
template <class Tally, class Take>
Tally Formulas::tally(Slice slice, Take take) const {
  constexpr uint64_t piece = 1 << 15;
  const auto take_piece = [&](uint64_t start) {
    Tally part;
    for (uint64_t i = start; i < std::min(start + piece, slice.count); ++i) {
      take(part, slice.first + i * slice.stride, i);
    }
    return part;
  };
  if (slice.count <= piece) {
    return take_piece(0);
  }
  std::vector<Tally> parts((slice.count + piece - 1) / piece);
#pragma omp parallel for
  for (size_t k = 0; k < parts.size(); ++k) {
    parts[k] = take_piece(k * piece);
  }
  Tally whole;
  for (const Tally& part : parts) {
    whole.merge(part);
  }
  return whole;
}

template <class Term>
auto Formulas::total(Slice slice, Term term) const {
  return tally<WideTotal>(slice, [&](WideTotal& so_far, uint64_t at, uint64_t) {
    const Wide x = term(at);
    so_far.add(x);
    so_far.magnitudes += std::isfinite(x) ? std::abs(x) : 0;
  });
}

Answer Formulas::answer(Slice slice) const {
  const bool rounds = result_.kind == NumberKind::ieee_float;
  switch (op_.reference) {
    case Formula::sum:
    case Formula::products:
      return rounds ? sum(slice, op_.reference == Formula::products) : integer_result(slice);
    case Formula::product:
      return rounds ? product(slice) : integer_result(slice);
    case Formula::mean:
      return mean(slice);
    case Formula::norm:
      return norm(slice);
    case Formula::variance:
      return variance(slice);
    case Formula::logsumexp:
      return logsumexp(slice);
    default:
      return extremes(slice);
  }
}

Answer Formulas::sum(Slice slice, bool of_products) const {
  const WideTotal terms = total(
      slice, [&](uint64_t at) { return element(at) * (of_products ? element(at + second_) : 1); });
  // An atomic addition flushes subnormals to zero.
  const Wide bound = (slice.count + 1) * (unit_roundoff_ * terms.magnitudes + least_normal_);
  return {.value = terms.sum(), .bound = terms.magnitudes + bound < greatest_ ? bound : unbounded};
}

Answer Formulas::integer_result(Slice slice) const {
  const auto wrap = [&](auto whole) {
    const size_t unused = 64 - 8 * result_.bytes;
    const Wide value = result_.kind == NumberKind::signed_integer
                           ? Wide(static_cast<int64_t>(whole.bits << unused) >> unused)
                           : Wide(whole.bits << unused >> unused);
    return Answer{.value = value, .wrapped = std::abs(value - whole.rounded) > 0x1p31};
  };
  if (op_.reference == Formula::product) {
    return wrap(tally<WrappingTotal<true>>(slice, [&](auto& so_far, uint64_t at, uint64_t) {
      so_far.merge({bits_of_integer(element(at)), element(at)});
    }));
  }
  return wrap(tally<WrappingTotal<false>>(slice, [&](auto& so_far, uint64_t at, uint64_t) {
    const Wide x = element(at);
    const Wide y = op_.reference == Formula::products ? element(at + second_) : 1;
    so_far.merge({bits_of_integer(x) * bits_of_integer(y), x * y});
  }));
}

Answer Formulas::product(Slice slice) const {
  const auto all = tally<WideProduct>(slice, [&](WideProduct& so_far, uint64_t at, uint64_t) {
    const Wide x = element(at);
    const Wide size = std::isnormal(x) ? std::abs(x) : 1;
    so_far.merge({x, 0, std::max<Wide>(size, 1), std::min<Wide>(size, 1)});
  });
  const Wide value = std::ldexp(all.significand,
                                static_cast<int>(std::clamp<int64_t>(all.exponent, -16000, 16000)));
  const bool in_range = all.greatest < greatest_ / 2 && all.least > 2 * least_normal_;
  const Wide size = std::isfinite(value) ? std::abs(value) : 0;
  return {.value = value,
          .bound = in_range ? std::expm1(slice.count * unit_roundoff_) * size : unbounded};
}

Answer Formulas::extremes(Slice slice) const {
  const bool magnitudes = op_.reference == Formula::magnitude;
  const auto found = tally<BothExtremes>(slice, [&](BothExtremes& so_far, uint64_t at, uint64_t i) {
    const Wide x = magnitudes ? std::abs(element(at)) : element(at);
    so_far.merge({{x, i}, {x, i}});
  });
  const Wide least = slice.count == 0 ? greatest_element_ : found.least.value;
  const Wide greatest = slice.count == 0 && !magnitudes ? least_element_ : found.greatest.value;
  if (op_.reference == Formula::range) {
    return {least, greatest};
  }
  const bool lowest = op_.reference == Formula::least;
  const Wide best = lowest ? least : greatest;
  const uint64_t index = lowest ? found.least.index : found.greatest.index;
  return {op_.outputs == Outputs::index ? index : best, best};
}

/// The r of <warpfold/statistics.cuh>.
long double Formulas::relative_bound(uint64_t count) const {
  return (16 + 8 * std::bit_width(count)) * unit_roundoff_ +
         count * (result_.bytes == 4 ? 0x1p-46L : 0x1p-53L);
}

Answer Formulas::mean(Slice slice) const {
  const WideTotal terms = total(slice, [&](uint64_t at) { return element(at); });
  const Wide count = slice.count;
  return {.value = terms.sum() / count,
          .bound = relative_bound(slice.count) * terms.magnitudes / std::max<Wide>(count, 1)};
}

Answer Formulas::norm(Slice slice) const {
  const WideTotal squares = total(slice, [&](uint64_t at) {
    const Wide x = element(at);
    return x * x;
  });
  return {.value = std::sqrt(squares.sum()),
          .bound = relative_bound(slice.count) * std::sqrt(squares.magnitudes)};
}

Answer Formulas::variance(Slice slice) const {
  if (slice.count == 0) {
    return {NAN};
  }
  // Counting from the first element keeps the variance of equal elements at exactly 0.
  const Wide origin = element(slice.first);
  const Wide count = slice.count;
  const Wide centre = total(slice, [&](uint64_t at) { return element(at) - origin; }).sum() / count;
  const Wide squares = total(slice, [&](uint64_t at) {
                         const Wide deviation = element(at) - origin - centre;
                         return deviation * deviation;
                       }).sum();
  if (std::isnan(squares)) {
    return {NAN};
  }
  const Wide value = squares / count;
  const Wide largest = std::abs(origin + centre) + std::sqrt(squares);
  return {.value = value,
          .other = largest,
          .bound = relative_bound(slice.count) * value +
                   16 * count * unit_roundoff_ * unit_roundoff_ * std::sqrt(value) * largest};
}

Answer Formulas::logsumexp(Slice slice) const {
  const Wide top = slice.count == 0 ? -unbounded : extremes(slice).value;
  if (!std::isfinite(top)) {
    return {top};
  }
  const WideTotal terms =
      total(slice, [&](uint64_t at) { return std::exp(static_cast<double>(element(at) - top)); });
  const Wide value = top + std::log(terms.sum());
  return {.value = value,
          .bound = relative_bound(slice.count) + 2 * unit_roundoff_ * std::abs(value)};
}

}  // namespace wf
