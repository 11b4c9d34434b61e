// How far a median, and a ratio of two, can be trusted. docs/comparing.md gives the reasons.
#pragma once

#include <optional>

#include "engine/core/statistics.hpp"

namespace wf {

struct Interval {
  double low = 0;
  double high = 0;

  bool contains(double value) const { return low <= value && value <= high; }
};

/// Holds the true median, in seconds, 95 times in 100. Empty for a single sample, and for a
/// summary that lacks its spread or its count.
std::optional<Interval> median_interval(const Timing& timing);

/// How far the same code's time moves from one process to the next, which no process's own samples
/// can show.
struct Drift {
  double share = 0;
  double seconds = 0;
};

/// For the time of `after` over that of `before`: both medians' intervals, widened by the drift.
std::optional<Interval> ratio_interval(const Timing& before, const Timing& after, Drift drift);

}  // namespace wf
