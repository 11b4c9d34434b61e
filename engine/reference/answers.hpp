// The right answers of a case that has many outputs, or an operation that must round. Unlike a
// Reference, which takes its input in parts, these need all of it in host memory.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/core/case.hpp"
#include "engine/reference/reference.hpp"

namespace wf {

inline bool has_answers(const InputSpec& input) {
  return !input.is_whole() || !info_of(input.op).basic;
}

/// The host memory that checking such a case takes.
uint64_t checking_bytes(const InputSpec& input);

struct OutputsVerdict {
  Value result;
  /// "got 5 for output 17, expected 6"; empty if all are right.
  std::string fault;
  std::optional<double> rel_error;  // the greatest
};

class Answers {
 public:
  explicit Answers(const InputSpec& input);

  /// `bounds` is how many times its error bound an output may be off: 0 for an input on which every
  /// order gives the same bits. `digits`, unless it is 0, is for outputs that were rounded to so
  /// few. With `rounded_mean`, a variance may be that about a mean which was rounded on the way.
  OutputsVerdict judge(std::span<const std::byte> outputs, double bounds, int digits = 0,
                       bool rounded_mean = false) const;

 private:
  friend Expected expected_of_elements(const InputSpec& input, const std::byte* elements);
  friend Expected expected_of_outputs(const InputSpec& input, std::span<const std::byte> outputs);

  Value summary() const;

  InputSpec input_;
  uint64_t count_;         // of numbers; an output of minmax has two
  double mean_error_ = 0;  // for a variance, a few roundings of the largest element
  // NOLINTBEGIN(modernize-avoid-c-arrays): unlike a vector, they are first touched on all cores
  std::unique_ptr<long double[]> values_;
  std::unique_ptr<double[]> bounds_;
  // NOLINTEND(modernize-avoid-c-arrays)
};

/// The `bounds` for an input that was not made for checking. `digits` is as for check_inputs.
double bounds_on_any_input(const InputSpec& input, int digits);

/// For any case but one with a user's operator.
Expected expected_of_elements(const InputSpec& input, const std::byte* elements);

/// For a user's operator, from what the reference kernel gave. Its rounding is unknown, so a float
/// may differ in the lower half of its digits, or by one rounding for each element.
Expected expected_of_outputs(const InputSpec& input, std::span<const std::byte> outputs);

/// One number, or the first few as NumPy prints them: "[6 150]".
Value summarise_outputs(const InputSpec& input, std::span<const std::byte> outputs);

/// The first outputs as text. That of minmax is "[1 5]".
std::vector<std::string> list_outputs(const InputSpec& input, std::span<const std::byte> outputs,
                                      uint64_t most);

}  // namespace wf
