// Hardware counters in plain sentences.
#pragma once

#include <string>
#include <vector>

#include "engine/core/axis_values.hpp"
#include "engine/core/run.hpp"

namespace wf {

/// The run's points that have a `limited_by`, the largest first.
PointList explainable_points(const Run& run);
/// What to tell a user whose run has none.
std::string why_unexplained(const Run& run);

PointList points_of_kernel(const PointList& points, std::string_view kernel);

/// A point, and perhaps another kernel's on the same input that it is set against.
struct Explained {
  const Measurement* point;
  const Measurement* baseline = nullptr;
};

/// A baseline with the same block size is preferred.
std::vector<Explained> with_baselines(const PointList& points, const PointList& baselines);

// These take explainable points.

/// What limits the point, and then what else stands out.
std::vector<std::string> explain_limit(const Measurement& m);
std::vector<std::string> explain_change(const Measurement& before, const Measurement& after);

/// The sentences of the point, of its change from the baseline, and of its lesson.
std::vector<std::string> explain(const Explained& explained);

}  // namespace wf
