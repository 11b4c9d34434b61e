// How far the same code's time moves from one run to the next, which its samples cannot show.
#pragma once

#include <span>
#include <vector>

#include "engine/analysis/comparison.hpp"

namespace wf {

/// The places of the pairs that have a change, in lists that differ only in their size, rising.
std::vector<std::vector<size_t>> size_series(std::span<const PointPair> pairs);

/// Widens the errors of each pair's change by the drift that its processes, if any, do not show.
void add_drift(std::span<PointPair> pairs);

}  // namespace wf
