// The metrics: the figures of a point that charts, tables and files give.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/core/measurement.hpp"
#include "engine/text/units.hpp"

namespace wf {

// clang-format off
enum class Metric {
  bandwidth, throughput, time, peak, speedup, error, ratio,
  // Hardware counters.
  dram_load, l2_load, l1_load, shared_load, issue_load, atomic_load, sm_active,
  achieved_occupancy, active_lanes, dram_bytes, instructions, shared_wavefronts, bank_conflicts,
  long_scoreboard, lg_throttle, short_scoreboard, mio_throttle, barrier, membar,
  math_pipe_throttle, wait, not_selected,
};
// clang-format on

/// How CUPTI's value becomes a metric's.
enum class CounterKind {
  none,   // it is no hardware counter
  plain,  // as it is
  load,   // a percentage of the profiled range, which becomes one of the point's measured time
  stall,  // cycles for each instruction, which become a percentage of all a warp's cycles
};

/// When a chart's y axis is logarithmic unless the user says otherwise.
enum class LogScale { never, with_x, if_wide, always };

struct MetricInfo {
  Metric value;
  std::string_view id;
  std::string_view label;    // in menus
  std::string_view heading;  // of a table's column
  std::string_view title;    // of a chart's axis
  std::string_view suffix;   // follows a value in running text
  Unit unit = Unit::plain;
  LogScale log_scale = LogScale::with_x;
  bool higher_is_better = true;
  /// The point's figure, had it taken that long. Null for a metric that needs a second point.
  std::optional<double> (*of)(const Measurement&, double seconds) = nullptr;
  bool timed = true;  // if not, `of` ignores the seconds
  std::string_view csv_column;
  bool in_json = false;  // under the same name
  std::string_view why_absent = "the run has no such time";
  CounterKind counter = CounterKind::none;
  std::string_view cupti_name;
};

template <>
struct EnumTable<Metric> {
  static constexpr auto what = "metric";
  static const std::span<const MetricInfo> rows;
};

/// The rows of the hardware counters.
std::span<const MetricInfo> counter_metrics();

constexpr bool is_counter(const MetricInfo& metric) {
  return metric.counter != CounterKind::none;
}

/// At the median of the point's best clock, right result or not. Empty if it has no such figure.
std::optional<double> metric_of(const Measurement& m, Metric metric);

/// "3071", "4.51 µs", "91.6%", "1.41×"; nothing for no value.
std::string format_value(std::optional<double> value, Unit unit);
/// 0.012 as "1.2%".
std::string format_share(std::optional<double> share);
std::string format_metric(const Measurement& m, Metric metric);

}  // namespace wf
