#include "engine/reference/check_inputs.hpp"

#include <limits>

#include "engine/core/accumulator.hpp"
#include "engine/reference/answers.hpp"
#include "engine/reference/elements.hpp"

namespace wf {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Two seeded places, `early` not after `late`.
struct Places {
  Places(Noise noise, uint64_t n)
      : early(noise.below(n, ~0ULL)), late(early + noise.below(n - early, ~1ULL)) {}
  bool has(uint64_t i) const { return i == early || i == late; }

  uint64_t early;
  uint64_t late;
};

/// Positive whole numbers whose total the accumulator holds exactly. Where there would be too many,
/// the ends stay dense, since that is where elements get lost, and the middle has one in each
/// window.
class SmallTerms {
 public:
  SmallTerms(Noise noise, uint64_t n, int total_digits, int element_digits) : noise_(noise), n_(n) {
    const uint64_t budget = 1ULL << total_digits;
    largest_ = std::clamp<uint64_t>(budget / std::max<uint64_t>(n, 1), 2, 1ULL << element_digits);
    dense_end_ = std::min<uint64_t>(budget / 32, 1 << 19);
    while (n * largest_ > budget &&
           ((n >> window_bits_) + 1 + 2 * dense_end_) * largest_ > budget) {
      ++window_bits_;
    }
  }

  double operator()(uint64_t i) const {
    const uint64_t in_window = (1ULL << window_bits_) - 1;
    const bool kept = i < dense_end_ || n_ - i <= dense_end_ ||
                      (i & in_window) == (noise_.bits(~(i >> window_bits_)) & in_window);
    return kept ? static_cast<double>(1 + static_cast<int64_t>(noise_.below(largest_, i))) : 0;
  }

 private:
  Noise noise_;
  uint64_t n_;
  uint64_t largest_;  // uses all digits of an element, which exposes a narrower type on the way
  uint64_t dense_end_;
  int window_bits_ = 0;
};

/// Signs, and a 2 at each end and at two seeded places. With every sign negative, any one dropped
/// element shows; with seeded signs, so does half of any dropped run.
struct UnitFactors {
  double operator()(uint64_t i) const {
    const double size = i == 0 || i == n - 1 || places.has(i) ? 2 : 1;
    return all_negative || noise.bits(i) % 2 == 0 ? -size : size;
  }

  Noise noise;
  uint64_t n;
  bool all_negative;
  Places places{noise, n};
};

template <class T>
class Maker {
 public:
  Maker(const InputSpec& input, int digits) : input_(input), digits_(digits) {}

  std::vector<CheckInput> make() && {
    const Checks checks = info_of(input_.op).checks;
    if (checks == Checks::terms) {
      sums();
    } else if (checks == Checks::factors) {
      products();
    } else if (checks == Checks::extremes) {
      extremes();
    } else if constexpr (!Real<T>) {
      for (const CheckTime moment : {CheckTime::before, CheckTime::after}) {
        add(moment, "seeded elements", [noise = fresh()](uint64_t i) { return noise.bits(i); });
      }
      add(CheckTime::thorough, "equal elements", [](uint64_t) { return 200; });
    }
    if constexpr (Real<T>) {
      add(CheckTime::thorough, "ones with NaN at two places",
          [places = Places(fresh(), input_.n)](uint64_t i) {
            return places.has(i) ? not_a_number : 1;
          });
      inputs_.back().has_special_values = true;
    }
    return std::move(inputs_);
  }

 private:
  Noise fresh() const { return Noise(input_.seed, 1 + inputs_.size()); }

  template <class ElementAt>
  void add(CheckTime moment, std::string name, ElementAt at) {
    inputs_.push_back({moment, std::move(name), generator_of<T>(at)});
  }

  static constexpr int element_digits() {
    if constexpr (Real<T> && sizeof(T) == 1) {
      return std::is_same_v<T, E4m3> ? 4 : 3;
    } else if constexpr (Real<T> && sizeof(T) == 2) {
      return std::is_same_v<T, Half> ? 11 : 8;
    } else {
      return std::numeric_limits<T>::digits;
    }
  }

  void sums() {
    for (const CheckTime moment : {CheckTime::before, CheckTime::after}) {
      if constexpr (Real<T>) {
        const int all_digits = accumulator_of(input_) == Scalar::f32 ? 24 : 53;
        const SmallTerms terms(fresh(), input_.n, digits_ != 0 ? digits_ : all_digits,
                               element_digits());
        if (moment == CheckTime::before) {
          add(moment, "positive whole numbers", terms);
        } else {  // fractions expose an accumulator that is an integer
          add(moment, "quarters of both signs", [terms, noise = fresh()](uint64_t i) {
            return (noise.bits(i) % 2 == 0 ? 0.25 : -0.25) * terms(i);
          });
        }
      } else {
        add(moment, "non-zero integers", [noise = fresh()](uint64_t i) {
          return std::max(noise.bits(i) >> (64 - 8 * sizeof(T)), uint64_t{1});
        });
      }
    }
  }

  void products() {
    for (const CheckTime moment : {CheckTime::before, CheckTime::after}) {
      if constexpr (Real<T>) {
        add(moment, "signs and powers of two",
            UnitFactors{fresh(), input_.n, moment == CheckTime::before});
      } else {
        // Odd numbers have inverses, so a wrapped product forgets none of them.
        add(moment, "odd integers", [noise = fresh()](uint64_t i) {
          return std::max(noise.bits(i) >> (64 - 8 * sizeof(T)) | 1U, uint64_t{3});
        });
      }
    }
  }

  /// The element of this rank from 1 to 250, where the lowest rank wins. With a `shift` of 0 all
  /// are on the losing side of zero, which exposes an identity of 0. Other floats are
  /// fractions with all their digits, which expose an integer or a narrower float.
  static auto ranked(bool greatest, int rank, int shift) {
    if constexpr (sizeof(T) == 1 && !std::is_unsigned_v<T>) {
      rank = rank == 1 ? 1 : 20 + rank % 100;  // these types have few values
    }
    if constexpr (std::is_unsigned_v<T>) {
      // Wider ones lie on both sides of the sign bit, or else all on its losing side.
      const uint64_t step = std::numeric_limits<T>::max() / 255;
      const int place = shift == 0 && sizeof(T) > 1 ? 130 + rank / 2 : rank;
      return (greatest ? 255 - place : place) * step;
    } else if constexpr (Real<T>) {
      const double low_digits = element_digits() > 16 ? std::ldexp(1.0, 9 - element_digits()) : 0;
      return (greatest ? shift - rank : rank - shift) * (shift == 0 ? 1 : (1 + low_digits) / 4);
    } else {
      constexpr int64_t both_halves = (uint64_t{1} << (8 * sizeof(T) - 1) >> 9) + 1;
      return (greatest ? shift - rank : rank - shift) * both_halves;
    }
  }

  void extremes() {
    const bool greatest = info_of(input_.op).identity < 0;
    const auto plant = [&](CheckTime moment, std::string name, uint64_t a, uint64_t b, int shift) {
      add(moment, std::move(name), [=, noise = fresh()](uint64_t i) {
        return ranked(greatest, i == a || i == b ? 1 : 2 + static_cast<int>(noise.below(249, i)),
                      shift);
      });
    };
    plant(CheckTime::before, "an extreme in the first place", 0, 0, 0);
    plant(CheckTime::before, "an extreme in the last place", input_.n - 1, input_.n - 1, 100);
    const Places places(fresh(), input_.n);
    plant(CheckTime::after, "an extreme at two seeded places", places.early, places.late, 100);

    if (finds_index(input_.op)) {
      add(CheckTime::thorough, "ties from a seeded place on", [=, noise = fresh()](uint64_t i) {
        // Close or far apart, so that they meet at any level of a tree.
        const bool wins = i == places.early ||
                          (i > places.early && noise.bits(i) >> (63 - noise.below(7, ~0ULL)) == 0);
        return ranked(greatest, wins ? 1 : 2, 100);
      });
    }
    if constexpr (Real<T>) {
      add(CheckTime::thorough, "huge numbers",
          [huge = huge_number(input_)](uint64_t) { return huge; });
      add(CheckTime::thorough, "zeros of both signs",
          [=](uint64_t i) { return (i % 2 == 0) == greatest ? -0.0 : 0.0; });
      inputs_.back().has_special_values = true;
    }
    add(CheckTime::thorough, Real<T> ? "infinities" : "elements that equal the identity",
        [identity = saturated<T>(info_of(input_.op).identity)](uint64_t) { return identity; });
    inputs_.back().has_special_values = true;
  }

  const InputSpec& input_;
  int digits_;
  std::vector<CheckInput> inputs_;
};

template <class T>
T poison_element(Op op) {
  const OpInfo& row = info_of(op);
  if (row.checks == Checks::extremes) {
    return saturated<T>(-row.identity);  // a minimum by fmin would pass over NaN
  }
  const double integer = row.checks == Checks::factors  ? 0
                         : row.checks == Checks::ranges ? HUGE_VAL
                                                        : 101;
  return saturated<T>(Real<T> ? not_a_number : integer);
}

}  // namespace

double huge_number(const InputSpec& input) {
  return std::copysign(std::min(info_of(input.type).overflow, 0x1p1000) / 4,
                       info_of(input.op).identity);
}

std::vector<CheckInput> check_inputs(const InputSpec& input, int digits) {
  if (has_answers(input)) {
    return slice_check_inputs(input, digits);
  }
  return with_element_type(input.type, [&]<class T>() { return Maker<T>(input, digits).make(); });
}

Generator poison(const InputSpec& input) {
  return with_element_type(input.type, [&]<class T>() {
    return generator_of<T>([element = poison_element<T>(input.op)](uint64_t) { return element; });
  });
}

}  // namespace wf
