// `compare --fail-slower`: whether a new run may pass for no slower than an old one.
#pragma once

#include <string>
#include <vector>

#include "engine/analysis/comparison.hpp"

namespace wf {

enum class GateOutcome { pass, fail, inconclusive };

template <>
struct EnumTable<GateOutcome> {
  static constexpr auto what = "outcome";
  static constexpr auto rows =
      std::to_array<Named<GateOutcome>>({{GateOutcome::pass, "pass"},
                                         {GateOutcome::fail, "fail"},
                                         {GateOutcome::inconclusive, "inconclusive"}});
};

struct GateResult {
  std::vector<std::string> failures;
  /// A line for each kernel that has points which neither pass nor fail, with what to do.
  std::vector<std::string> measure_again;
  size_t unproven = 0;  // points that measured beyond the limit, and did not fail

  GateOutcome outcome() const;
};

/// A point, or the mean of neighbouring sizes, fails if it is over `percent` slower and surely over
/// half that. It passes if it is within the limit and surely within twice the limit. A ratio with
/// no interval is taken as it is. A point also fails if it is wrong, or was right and has no ratio
/// now.
GateResult apply_gate(const Comparison& comparison, double percent);

}  // namespace wf
