// The kinds of chart. Each is a tab of the window, and a value of `warpfold plot --view`.
#pragma once

#include <span>

#include "engine/text/enum_table.hpp"

namespace wf {

struct Chart;
struct ChartData;

enum class View { curves, ladder, memory, accuracy, heat_map, tuning };

struct ViewInfo {
  View value;
  std::string_view id;
  std::string_view title;
  /// Fills in the chart's body and notes, starts its subtitle, and records in the request the
  /// scales that it chose.
  void (*describe)(ChartData&, Chart&);
  bool any_metric = false;  // the user chooses it
  bool any_x = false;       // likewise
  bool has_plots = false;   // and so scales and a zoom; otherwise it has bars at one size
  std::string_view needs;   // what it shows that other tools' files lack
  bool all_sizes = false;   // even though it has no plots
  bool all_cases = false;   // however many there are
};

template <>
struct EnumTable<View> {
  static constexpr auto what = "view";
  static const std::span<const ViewInfo> rows;
};

/// A metric over an axis.
void describe_curves(ChartData& data, Chart& chart);
/// A bar for each kernel, with its gain over the step that it builds on.
void describe_ladder(ChartData& data, Chart& chart);
/// Stacked phases for each memory kind.
void describe_memory(ChartData& data, Chart& chart);
/// Error against size, and against speed.
void describe_accuracy(ChartData& data, Chart& chart);
/// The best kernel for each number of rows and each width.
void describe_heat_map(ChartData& data, Chart& chart);
/// A cell for each variant of a tuned kernel, and one for each baseline.
void describe_tuning(ChartData& data, Chart& chart);

}  // namespace wf
