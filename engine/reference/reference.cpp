#include "engine/reference/reference.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "engine/core/accumulator.hpp"
#include "engine/reference/elements.hpp"
#include "engine/reference/exact_sum.hpp"
#include "engine/reference/result.hpp"

namespace wf {
namespace {

// Each tally below has take(first, elements), merge(other) and finish(input).

bool equals(const Value& integer, Int128 truth) {
  const auto* held = std::get_if<int64_t>(&integer);
  return truth == (held != nullptr ? Int128{*held} : Int128{std::get<uint64_t>(integer)});
}

Expected rounded(const InputSpec& input, long double truth) {
  const double held = correctly_rounded(input, truth);
  const bool lost = std::isinf(held) != std::isinf(truth) || (held == 0) != (truth == 0);
  return {.value = static_cast<double>(truth),
          .unrounded = truth,
          .remark = lost ? fmt::format("the true {} is outside the range of {}", id_of(input.op),
                                       id_of(accumulator_of(input)))
                         : ""};
}

template <class T>
struct IntegerSum {
  void take(uint64_t /*first*/, std::span<const T> elements) {
    // A part is short enough for narrow elements to add up in 64 bits, which vectorises.
    std::conditional_t<sizeof(T) == 8, Int128, int64_t> part = 0;
    for (const T x : elements) {
      part += x;
    }
    total += part;
  }
  void merge(const IntegerSum& other) { total += other.total; }
  Expected finish(const InputSpec& input) const {
    Expected expected{wrapped(input, static_cast<uint64_t>(total))};
    if (!equals(expected.value, total)) {
      expected.remark = fmt::format("the sum wrapped; the true sum is {}", total);
    }
    return expected;
  }

  Int128 total = 0;
};

template <class T>
struct IntegerProduct {
  void take(uint64_t /*first*/, std::span<const T> elements) {
    for (const T x : elements) {
      multiply(static_cast<uint64_t>(x), x);
    }
  }
  void merge(const IntegerProduct& other) { multiply(other.bits, other.capped); }
  void multiply(uint64_t factor_bits, Int128 factor) {
    bits *= factor_bits;
    if (factor == 0 || capped != too_large) {
      const bool overflows = __builtin_mul_overflow(capped, factor, &capped);
      capped = overflows || capped > too_large || capped < -too_large ? too_large : capped;
    }
  }
  Expected finish(const InputSpec& input) const {
    const Value value = wrapped(input, bits);
    return {.value = value, .remark = equals(value, capped) ? "" : "the product wrapped"};
  }

  static constexpr Int128 too_large = Int128{1} << 65;
  uint64_t bits = 1;
  Int128 capped = 1;  // the true product, until no accumulator could hold it
};

template <class T>
struct FloatSum {
  void take(uint64_t /*first*/, std::span<const T> elements) {
    for (const T x : elements) {
      sum.add(static_cast<double>(x));
    }
  }
  void merge(const FloatSum& other) { sum.add(other.sum); }
  Expected finish(const InputSpec& input) const { return rounded(input, sum.total()); }

  ExactSum sum;
};

template <class T>
struct FloatProduct {
  void take(uint64_t /*first*/, std::span<const T> elements) {
    constexpr size_t run = 8;  // this many doubles cannot leave a long double's range
    for (size_t i = 0; i < elements.size(); i += run) {
      long double part = 1;
      for (const T x : elements.subspan(i, std::min(run, elements.size() - i))) {
        part *= static_cast<double>(x);
      }
      multiply(part, 0);
    }
  }
  void merge(const FloatProduct& other) { multiply(other.significand, other.exponent); }
  void multiply(long double factor, int64_t factor_exponent) {
    int shift = 0;
    significand = std::frexp(significand * factor, &shift);
    exponent += shift + factor_exponent;
  }
  Expected finish(const InputSpec& input) const {
    const auto within_range = static_cast<int>(std::clamp<int64_t>(exponent, -16000, 16000));
    return rounded(input, std::ldexp(significand, within_range));
  }

  long double significand = 1;
  int64_t exponent = 0;
};

template <class T, bool Greatest>
struct Winner {
  using Number = std::conditional_t<Real<T>, double,
                                    std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

  static bool better(Number a, Number b) {
    if constexpr (Real<T>) {
      if (std::isnan(a) || std::isnan(b)) {
        return !std::isnan(b);
      }
    }
    return Greatest ? a > b : a < b;
  }
  static Number identity() {
    return static_cast<Number>(
        saturated<std::conditional_t<Real<T>, double, T>>(Greatest ? -HUGE_VAL : HUGE_VAL));
  }

  void take(uint64_t first, std::span<const T> elements) {
    Winner part{identity(), first};
    for (size_t i = 0; i < elements.size(); ++i) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): an i8 is a number
      if (const auto x = static_cast<Number>(elements[i]); better(x, part.best)) [[unlikely]] {
        part = {x, first + i};
      }
    }
    if (!elements.empty()) {
      merge(part);
    }
  }
  void merge(const Winner& other) {
    if (better(other.best, best) || (!better(best, other.best) && other.index < index)) {
      *this = other;
    }
  }
  Expected finish(const InputSpec& input) const {
    return {.value = finds_index(input.op) ? index_value(index) : Value(best),
            .extreme = static_cast<long double>(best)};
  }

  Number best = identity();
  uint64_t index = no_index;
};

struct Counts {
  void take(uint64_t /*first*/, std::span<const uint8_t> elements) {
    for (const uint8_t x : elements) {
      ++bins[x];
    }
  }
  void merge(const Counts& other) {
    std::ranges::transform(bins, other.bins, bins.begin(), std::plus());
  }
  Expected finish(const InputSpec& /*input*/) const { return {histogram_digest(bins)}; }

  std::array<uint64_t, histogram_bins> bins{};
};

struct Keys {
  void take(uint64_t /*first*/, std::span<const int32_t> keys) { hash += multiset_hash(keys); }
  void merge(const Keys& other) { hash += other.hash; }
  Expected finish(const InputSpec& /*input*/) const { return {sorted_digest(hash)}; }

  uint64_t hash = 0;
};

template <class T, class Tally>
class ReferenceOf final : public Reference {
 public:
  explicit ReferenceOf(InputSpec input) : input_(std::move(input)) {}

  void add(uint64_t first, uint64_t count, const std::byte* elements) override {
    constexpr uint64_t longest_part = 1 << 30;
    for (uint64_t done = 0; done < count; done += longest_part) {
      tally_.take(first + done, {reinterpret_cast<const T*>(elements) + done,
                                 std::min(longest_part, count - done)});
    }
  }
  void merge(const Reference& other) override {
    tally_.merge(dynamic_cast<const ReferenceOf&>(other).tally_);
  }
  Expected finish() const override { return tally_.finish(input_); }

 private:
  InputSpec input_;
  Tally tally_;
};

template <class T>
std::unique_ptr<Reference> reference_of(const InputSpec& input) {
  using Sum = std::conditional_t<Real<T>, FloatSum<T>, IntegerSum<T>>;
  using Product = std::conditional_t<Real<T>, FloatProduct<T>, IntegerProduct<T>>;
  switch (info_of(input.op).reference) {
    case Formula::sum:
      return std::make_unique<ReferenceOf<T, Sum>>(input);
    case Formula::product:
      return std::make_unique<ReferenceOf<T, Product>>(input);
    case Formula::least:
      return std::make_unique<ReferenceOf<T, Winner<T, false>>>(input);
    case Formula::greatest:
      return std::make_unique<ReferenceOf<T, Winner<T, true>>>(input);
    case Formula::counts:
      return std::make_unique<ReferenceOf<uint8_t, Counts>>(input);
    default:
      break;
  }
  return std::make_unique<ReferenceOf<int32_t, Keys>>(input);
}

}  // namespace

std::unique_ptr<Reference> make_reference(const InputSpec& input) {
  return with_element_type(input.type, [&]<class T>() { return reference_of<T>(input); });
}

double correctly_rounded(const InputSpec& input, long double truth) {
  return accumulator_of(input) == Scalar::f32 ? static_cast<float>(truth)
                                              : static_cast<double>(truth);
}

std::optional<double> relative_error(const Value& result, const Expected& expected) {
  const auto* got = std::get_if<double>(&result);
  if (!expected.unrounded || got == nullptr || !std::isnormal(std::get<double>(expected.value))) {
    if (same_value(result, expected.value)) {
      return 0;
    }
    if (!expected.unrounded || got == nullptr) {
      return std::nullopt;
    }
  }
  const long double error = std::abs((*got - *expected.unrounded) / *expected.unrounded);
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : static_cast<double>(error);
}

}  // namespace wf
