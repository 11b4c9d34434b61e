#include "engine/reference/answers.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/reference/elements.hpp"
#include "engine/reference/formulas.hpp"
#include "engine/reference/result.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

uint64_t numbers_in_output(const InputSpec& input) {
  return info_of(input.op).outputs == Outputs::range ? 2 : 1;
}

/// Reads the numbers of a kernel's outputs. A long double holds any of them exactly.
class OutputNumbers {
 public:
  OutputNumbers(const InputSpec& input, std::span<const std::byte> outputs)
      : scalar_(info_of(finds_index(input.op) ? Scalar::u64 : accumulator_of(input))),
        first_(outputs.data() + (finds_index(input.op) && !outputs.empty() ? index_offset : 0)),
        stride_(output_bytes(input) / numbers_in_output(input)) {}

  long double operator()(uint64_t k) const {
    if (scalar_.kind == NumberKind::ieee_float) {
      return read<float, double>(k);
    }
    return scalar_.kind == NumberKind::signed_integer ? read<int32_t, int64_t>(k)
                                                      : read<uint32_t, uint64_t>(k);
  }

 private:
  template <class Narrow, class Long>
  long double read(uint64_t k) const {
    const std::byte* at = first_ + k * stride_;
    return scalar_.bytes == 4 ? static_cast<Long>(load_from<Narrow>(at)) : load_from<Long>(at);
  }

  const ScalarInfo& scalar_;
  const std::byte* first_;
  uint64_t stride_;
};

bool gives_floats(const InputSpec& input) {
  return !finds_index(input.op) && info_of(accumulator_of(input)).kind == NumberKind::ieee_float;
}

Value output_value(const InputSpec& input, long double x) {
  if (finds_index(input.op)) {
    return index_value(static_cast<uint64_t>(x));
  }
  if (gives_floats(input)) {
    return static_cast<double>(x);
  }
  return x < 0 ? Value(static_cast<int64_t>(x)) : wrapped(input, static_cast<uint64_t>(x));
}

using NumberAt = std::function<long double(uint64_t)>;

/// With `rounded`, a float has six digits and not all that it needs to be read back.
std::vector<std::string> output_texts(const InputSpec& input, const NumberAt& number, uint64_t most,
                                      bool rounded = false) {
  const auto text = [&](uint64_t k) {
    const Value value = output_value(input, number(k));
    const auto* real = std::get_if<double>(&value);
    return rounded && real != nullptr && !std::isnan(*real) ? fmt::format("{:.6g}", *real)
                                                            : to_text(value);
  };
  std::vector<std::string> texts;
  for (uint64_t k = 0; k < std::min(input.outputs(), most); ++k) {
    texts.push_back(numbers_in_output(input) == 1
                        ? text(k)
                        : fmt::format("[{} {}]", text(2 * k), text(2 * k + 1)));
  }
  return texts;
}

/// One number, or the first few as NumPy prints them: "[6 150]".
Value outputs_summary(const InputSpec& input, const NumberAt& number) {
  if (input.is_whole()) {
    return numbers_in_output(input) == 1 ? output_value(input, number(0))
                                         : Value(output_texts(input, number, 1)[0]);
  }
  const bool all = input.outputs() <= 8;
  return fmt::format("[{}{}]",
                     join(output_texts(input, number, all ? 8 : 2, true), " ", std::identity()),
                     all ? "" : " ...");
}

bool same_number(long double a, long double b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

double least_subnormal(const InputSpec& input) {
  return accumulator_of(input) == Scalar::f32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
}

/// By which a variance is off, if it is taken about a mean with that error.
long double variance_error(long double variance, double mean_error) {
  return mean_error > 0 ? mean_error * (std::sqrt(variance) + mean_error) : 0;
}

}  // namespace

uint64_t checking_bytes(const InputSpec& input) {
  const uint64_t answers = numbers_in_output(input) * (sizeof(long double) + sizeof(double));
  return input.bytes() + result_bytes(input) + 2 * offsets_bytes(input) + input.outputs() * answers;
}

// NOLINTBEGIN(modernize-avoid-c-arrays)
Answers::Answers(const InputSpec& input)
    : input_(input),
      count_(input.outputs() * numbers_in_output(input)),
      values_(std::make_unique_for_overwrite<long double[]>(count_)),
      bounds_(std::make_unique_for_overwrite<double[]>(count_)) {}
// NOLINTEND(modernize-avoid-c-arrays)

Value Answers::summary() const {
  return outputs_summary(input_, [&](uint64_t k) { return values_[k]; });
}

OutputsVerdict Answers::judge(std::span<const std::byte> outputs, double bounds, int digits,
                              bool rounded_mean) const {
  const OutputNumbers got(input_, outputs);
  const bool floats = gives_floats(input_);
  const bool single = accumulator_of(input_) == Scalar::f32;
  const double subnormals = 2 * least_subnormal(input_);
  const double last_digit = digits == 0 ? 0 : std::ldexp(1.0, 1 - digits);
  constexpr long double least_normal_half = 0x1p-14;
  const double mean_error = rounded_mean ? mean_error_ : 0;
  uint64_t first_wrong = count_;
  double worst = 0;
#pragma omp parallel for reduction(min : first_wrong) reduction(max : worst) if (count_ > 1 << 14)
  for (uint64_t k = 0; k < count_; ++k) {
    const long double x = got(k);
    const long double truth = values_[k];
    if (same_number(x, truth)) {
      continue;
    }
    const long double error = std::abs(x - truth);
    const long double rounding =
        std::isfinite(truth) ? last_digit * std::max(std::abs(truth), least_normal_half) : 0;
    const long double bound = bounds_[k] + variance_error(truth, mean_error);
    const long double allowed =
        bounds == 0 || bounds_[k] == 0 ? 0 : bounds * bound + subnormals + rounding;
    const long double nearest = single ? static_cast<float>(truth) : static_cast<double>(truth);
    if (!floats || (!std::isinf(allowed) && x != nearest && !(error <= allowed))) {
      first_wrong = std::min(first_wrong, k);
    }
    const auto relative = static_cast<double>(error / std::abs(truth));
    worst = std::max(worst, std::isnan(relative) ? HUGE_VAL : relative);
  }

  OutputsVerdict verdict{.result = outputs_summary(input_, got)};
  if (floats || first_wrong == count_) {
    verdict.rel_error = worst;
  }
  if (first_wrong < count_) {
    const uint64_t output = first_wrong / numbers_in_output(input_);
    verdict.fault =
        fmt::format("got {}{}, expected {}", to_text(output_value(input_, got(first_wrong))),
                    input_.is_whole() ? "" : fmt::format(" for output {}", output),
                    to_text(output_value(input_, values_[first_wrong])));
  }
  return verdict;
}

double bounds_on_any_input(const InputSpec& input, int digits) {
  const int all_digits = accumulator_of(input) == Scalar::f32 ? 24 : 53;
  // A user's operator may cancel, and so lose any number of digits.
  return input.user_operator ? HUGE_VAL : digits == 0 ? 1 : std::ldexp(1.0, all_digits - digits);
}

Expected expected_of_elements(const InputSpec& input, const std::byte* elements) {
  if (!has_answers(input)) {
    const auto reference = make_reference(input);
    reference->add(0, input.n, elements);
    return reference->finish();
  }
  const auto answers = std::make_shared<Answers>(input);
  const Slices slices(input);
  const Formulas formulas(input, elements);
  const uint64_t numbers = numbers_in_output(input);
  bool any_wrapped = false;
  bool any_nan = false;
  double largest = 0;
  // With few outputs, the cores share each slice instead.
  const uint64_t at_once = std::max<uint64_t>(slices.size() / 1024, 1);
#pragma omp parallel for schedule(dynamic, at_once) reduction(|| : any_wrapped, any_nan) \
    reduction(max : largest) if (slices.size() >= 64 && input.n > 1 << 14)
  for (uint64_t k = 0; k < slices.size(); ++k) {
    const Answer answer = formulas.answer(slices[k]);
    for (uint64_t part = 0; part < numbers; ++part) {
      answers->values_[k * numbers + part] = part == 0 ? answer.value : answer.other;
      // A bound that a double cannot hold must not become 0, which asks for the exact answer.
      answers->bounds_[k * numbers + part] =
          answer.bound > 0 ? std::max(static_cast<double>(answer.bound), DBL_TRUE_MIN) : 0;
    }
    any_wrapped = any_wrapped || answer.wrapped;
    any_nan = any_nan || std::isnan(answer.other);
    largest = std::max(largest, static_cast<double>(answer.other));
  }
  const double epsilon = accumulator_of(input) == Scalar::f32 ? FLT_EPSILON : DBL_EPSILON;
  answers->mean_error_ = input.op == Op::variance ? 2 * epsilon * largest : 0;
  return {.value = answers->summary(),
          .extreme = any_nan ? NAN : 0,
          .remark = any_wrapped ? fmt::format("the {} wrapped", id_of(input.op)) : "",
          .answers = answers};
}

Expected expected_of_outputs(const InputSpec& input, std::span<const std::byte> outputs) {
  const auto answers = std::make_shared<Answers>(input);
  const OutputNumbers numbers(input, outputs);
  const Slices slices(input);
  const double unit = accumulator_of(input) == Scalar::f32 ? 0x1p-24 : 0x1p-53;
#pragma omp parallel for if (slices.size() > 1 << 14)
  for (uint64_t k = 0; k < slices.size(); ++k) {
    const double share = std::max(std::sqrt(unit), 2 * unit * static_cast<double>(slices[k].count));
    const auto size = static_cast<double>(std::abs(numbers(k)));
    answers->values_[k] = numbers(k);
    answers->bounds_[k] = std::isfinite(size) ? share * std::max(size, share) : 0;
  }
  return {.value = answers->summary(), .answers = answers};
}

Value summarise_outputs(const InputSpec& input, std::span<const std::byte> outputs) {
  return outputs_summary(input, OutputNumbers(input, outputs));
}

std::vector<std::string> list_outputs(const InputSpec& input, std::span<const std::byte> outputs,
                                      uint64_t most) {
  return output_texts(input, OutputNumbers(input, outputs), most);
}

}  // namespace wf
