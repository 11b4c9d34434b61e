#pragma once

#include "engine/analysis/explain.hpp"
#include "engine/plot/chart.hpp"

namespace wf {

/// A bar for each unit against its peak, and one for each stall. The points are the run's.
Chart describe_why(const RunPtr& run, const Explained& explained);

/// The same bars, for a terminal.
std::string bars_as_text(const Chart& chart);

/// What tells each point from the others: "64Mi, block 128".
std::vector<std::string> point_labels(const PointList& points);

}  // namespace wf
