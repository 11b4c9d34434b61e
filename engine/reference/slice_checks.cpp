// The check inputs for many outputs, and for the statistics. Each slice gets what a whole array
// gets in check_inputs.cpp, and no two neighbours have the same answer.
#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/core/accumulator.hpp"
#include "engine/reference/check_inputs.hpp"
#include "engine/reference/elements.hpp"
#include "engine/reference/slices.hpp"

namespace wf {
namespace {

/// One element, as a check input sees it.
struct Spot : SlicePosition {
  /// The same for a whole slice, and for both inputs.
  uint64_t slice_draw(uint64_t bound, uint64_t which) const {
    return noise.below(bound, scramble(output) + which);
  }
  uint64_t draw(uint64_t bound) const { return noise.below(bound, ~index); }
  double sign() const { return noise.bits(index) % 2 == 0 ? 1 : -1; }
  bool is_last() const { return i + 1 == count; }
  bool is_seeded(uint64_t which) const { return i == slice_draw(count, which); }

  /// True of at most so many of a slice's elements: those at its ends, where elements get lost, and
  /// one in each window between.
  bool is_among(uint64_t most) const {
    if (count <= most || i < most / 4 || count - i <= most / 4) {
      return true;
    }
    const uint64_t window = count / (most / 2 - 1) + 1;
    return i % window == slice_draw(window, i / window);
  }

  Noise noise;
  uint64_t index;
};

using SpotValue = std::function<long double(const Spot&)>;

class SliceChecks {
 public:
  SliceChecks(const InputSpec& input, int digits)
      : input_(input),
        slices_(input),
        single_(accumulator_of(input) == Scalar::f32),
        digits_(digits != 0 ? digits
                : single_   ? 24
                            : 53),
        has_sign_(info_of(input.type).kind != NumberKind::unsigned_integer) {}

  std::vector<CheckInput> make() && {
    const Checks checks = info_of(input_.op).checks;
    if (checks == Checks::extremes || checks == Checks::ranges) {
      extremes();
    } else if (checks == Checks::few_terms || checks == Checks::small) {
      few_terms(checks == Checks::small ? 256 : significant());
    } else if (checks == Checks::exponents) {
      exponents();
    } else if (!is_float(input_.type)) {
      integers(checks == Checks::factors);
    } else if (checks == Checks::factors) {
      factors();
    } else {
      terms(checks == Checks::products);
    }
    if (is_float(input_.type) && checks != Checks::small) {
      add(
          CheckTime::thorough, "numbers with a NaN in every other output",
          [](const Spot& at) {
            return at.output % 2 == 0 && at.is_seeded(0) ? NAN
                   : at.i == 0                           ? 2.0F
                   : at.is_last()                        ? 1
                                                         : 0;
          },
          inputs_.back().rounds);
      inputs_.back().has_special_values = true;
    }
    return std::move(inputs_);
  }

 private:
  void add(CheckTime moment, std::string name, const SpotValue& value, bool rounds = false) {
    const auto at = [value, slices = slices_, n = input_.n,
                     noise = Noise(input_.seed, 1 + inputs_.size())](uint64_t index) {
      return value({slices.position(index < n ? index : index - n), noise, index});
    };
    Generator generator = with_element_type(input_.type, [&]<class T>() {
      using Held = std::conditional_t<Real<T>, double, int64_t>;
      return generator_of<T>([at](uint64_t index) { return static_cast<Held>(at(index)); });
    });
    inputs_.push_back({moment, std::move(name), std::move(generator), false, rounds});
  }

  /// So few terms that losing one is at least twice the error bound, up to 2^30 elements.
  uint64_t significant() const { return single_ ? 1 << 10 : 1 << 17; }

  void integers(bool odd) {
    for (const CheckTime moment : {CheckTime::before, CheckTime::after}) {
      add(moment, odd ? "odd integers" : "non-zero integers",
          [odd, bits = 8 * size_of(input_.type)](const Spot& at) {
            const uint64_t x = at.noise.bits(at.index) >> (64 - bits);
            return static_cast<int64_t>(odd ? std::max<uint64_t>(x | 1U, 3)
                                            : std::max<uint64_t>(x, 1));
          });
    }
  }

  /// Whole numbers whose sum, or sum of products, the accumulator holds exactly.
  void terms(bool multiplied) {
    const uint64_t budget = uint64_t{1} << (multiplied ? digits_ - 1 : digits_);
    const uint64_t cap = multiplied ? 2 : size_of(input_.type) <= 2 ? 256 : budget;
    const auto term = [=](const Spot& at) {
      const uint64_t largest =
          std::clamp<uint64_t>(std::bit_floor(budget / std::max<uint64_t>(at.count, 1)), 2, cap);
      return at.is_among(budget / largest + (at.count < 8 ? 8 : 0)) ? 1.0L + at.draw(largest) : 0;
    };
    add(CheckTime::before, "positive whole numbers", term);
    add(CheckTime::after, "quarters of both signs",
        [=](const Spot& at) { return at.sign() * term(at) / 4; });
  }

  void factors() {
    for (const CheckTime moment : {CheckTime::before, CheckTime::after}) {
      add(moment, "signs and powers of two", [moment](const Spot& at) {
        const double size = at.i == 0 || at.is_last() ? 2 << at.output % 3
                            : at.is_seeded(0)         ? 2
                                                      : 1;
        return (moment == CheckTime::before ? -1 : at.sign()) * size;
      });
    }
  }

  void extremes() {
    const auto level = [](const Spot& at, bool low, bool high) {
      const auto step = static_cast<double>(at.output % 4);
      return low ? 1 + 4 * step : high ? 96 + 8 * step : 32.0 + static_cast<double>(at.draw(32));
    };
    add(CheckTime::before, "the least first and the greatest last",
        [=](const Spot& at) { return level(at, at.i == 0, at.is_last()); });
    add(CheckTime::before, "the greatest first and the least last",
        [=](const Spot& at) { return level(at, at.is_last(), at.i == 0); });
    // Negative numbers expose an identity of 0, and fractions an integer.
    const double shift = has_sign_ ? -128 : 128;
    const double scale = is_float(input_.type) ? 0.125 : 1;
    add(CheckTime::after, "extremes at two seeded places", [=](const Spot& at) {
      return scale * (shift + level(at, at.is_seeded(0) || at.is_seeded(1),
                                    at.is_seeded(2) || at.is_seeded(3)));
    });
    if (is_float(input_.type) && info_of(input_.op).checks == Checks::extremes) {
      add(CheckTime::thorough, "huge numbers",
          [huge = huge_number(input_)](const Spot&) { return huge; });
    }
  }

  void few_terms(uint64_t most) {
    const auto term = [most](const Spot& at) {
      return at.is_among(most) ? 4.0 + 8.0 * static_cast<double>(at.draw(2)) : 0;
    };
    add(CheckTime::before, "fours and twelves among zeros", term, true);
    add(
        CheckTime::after, "other numbers among zeros",
        [term, has_sign = has_sign_](const Spot& at) {
          return term(at) * (has_sign ? -1 : 1) * static_cast<double>(1 + at.output % 2);
        },
        true);
  }

  /// exp() of the large ones overflows a float, and beside them the zeros count for nothing.
  void exponents() {
    for (const CheckTime moment : {CheckTime::before, CheckTime::after}) {
      add(
          moment, "large numbers among zeros",
          [most = significant()](const Spot& at) {
            return at.is_among(most) ? 96.0 - 8.0 * static_cast<double>(at.output % 4) : 0;
          },
          true);
    }
    add(
        CheckTime::thorough, "seeded small numbers",
        [](const Spot& at) { return static_cast<double>(at.draw(48)) / 4; }, true);
  }

  const InputSpec& input_;
  Slices slices_;
  bool single_;
  int digits_;
  bool has_sign_;
  std::vector<CheckInput> inputs_;
};

}  // namespace

std::vector<CheckInput> slice_check_inputs(const InputSpec& input, int digits) {
  return SliceChecks(input, digits).make();
}

}  // namespace wf
