// A comparison as `warpfold compare` prints it.
#pragma once

#include <optional>
#include <string>

#include "engine/analysis/gate.hpp"
#include "engine/core/axes.hpp"

namespace wf {

/// A row for each pair, matched or not.
std::string comparison_to_csv(const Comparison& comparison);

/// The same rows, with the runs' origins, the warnings and the gate's outcome if there was one.
std::string comparison_to_json(const Run& before, const Run& after, const Comparison& comparison,
                               const std::optional<GateResult>& gate);

/// For a reader: the matched points, the unmatched ones, the warnings and the counts.
std::string comparison_to_text(const Run& before, const Run& after, const Comparison& comparison);

/// The kernel and the size, and each other built-in axis in which the pairs differ.
std::vector<Axis> telling_axes(const Comparison& comparison);

/// Another tool's axes and GPU; empty for Warpfold's own points.
std::string axes_of(const PointPair& pair);

/// The median by the ratio's clock. Without a ratio, by the best clock of a right result.
std::optional<double> compared_time_s(const PointPair& pair, const Measurement* side);

}  // namespace wf
