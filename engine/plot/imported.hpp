// Charts of other tools' points. Private to this folder.
#pragma once

#include "engine/plot/chart_data.hpp"

namespace wf {

/// Chooses the x axis and the metric, and leaves out, with a note, the points that they do not
/// suit or that would crowd the chart. Returns the metrics that the remaining points have.
std::vector<Metric> fit_imported(ChartRequest& request, const AxisValues& axes,
                                 std::vector<Source>& points, std::vector<Note>& notes);

/// The same for all points of one curve.
Case curve_key(const Case& point, const ChartRequest& request);

/// The words that the names of several benchmarks share, which the title can say once.
std::string shared_stem(const AxisValues& axes);
std::string without_stem(const std::string& name, std::string_view stem);

/// The coordinates that tell the point from the chart's others, as "T=F32 · H100".
std::string imported_variant(const ChartData& data, const Case& point);

/// "Time of BM_sum, H100": for a chart with none of Warpfold's own points.
std::string imported_title(const ChartData& data);

/// "manual time, mean": the clocks and the statistic as the tools have them.
std::string imported_timing(const ChartData& data, const ClocksUsed& clocks);

/// The coordinates that all points share, if they are few.
std::string imported_conditions(const ChartData& data);

}  // namespace wf
