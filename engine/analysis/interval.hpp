// How far a median, and a ratio of two, can be trusted. docs/comparing.md gives the reasons.
#pragma once

#include <optional>
#include <span>
#include <vector>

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

/// The logarithm of a new time over an old one, and what is known of its error.
struct Change {
  double log_ratio = 0;
  double own_error = 0;     // a standard error that no other point shares
  double shared_error = 0;  // one that moves the neighbouring points alike
  /// The logarithm of each process's median. Their scatter is a third error. Both are empty unless
  /// both runs had enough processes.
  std::vector<double> before;
  std::vector<double> after;

  double ratio() const;
  /// Holds the true ratio with that probability.
  Interval interval(double confidence) const;
};

inline constexpr size_t least_processes = 3;

/// Of the medians, or with enough processes of the geometric means of their medians. It has the
/// errors that the samples show. Empty unless both medians have an interval.
std::optional<Change> sampled_change(const Timing& before, const Timing& after);

struct WeightedChange {
  double weight;
  const Change* change;
};

/// The mean of neighbouring sizes, or a point less its baseline.
Change weighted_sum(std::span<const WeightedChange> terms);

/// The t that Student's distribution stays within, on both sides, with that probability.
double student_quantile(double confidence, uint64_t degrees_of_freedom);

}  // namespace wf
