// Several runs in one chart: what they are called, and their ratios to one of them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/plot/describe.hpp"

namespace wf {

/// Each file's name without its ending, and with its folder where that tells two apart.
std::vector<std::string> file_labels(const std::vector<std::string>& paths);

/// What tells the runs apart: their hardware, or else `names`, or else their places. Empty for a
/// single run.
std::vector<std::string> label_runs(std::span<const RunPtr> runs,
                                    const std::vector<std::string>& names);

/// Compares the chart's other runs with the request's reference, whose points leave `points`; the
/// rest get their pairs. Where there is nothing to compare, the request gets another metric.
void attach_ratios(ChartRequest& request, Chart& chart, std::vector<Source>& points);

/// Adds the verdicts on the points shown, and the warnings, to a chart of ratios.
void tell_ratios(std::span<const Source> shown, const ChartRequest& request, Chart& chart);

/// Where the runs would make more than `most` curves between them, keeps as many kernels as fit, so
/// that no run is left out.
void fit_runs(size_t most, ChartRequest& request, std::vector<Source>& points,
              std::vector<Note>& notes);

/// What a point's readout says of its run and its ratio, a line each.
std::vector<std::string> overlay_details(const Chart& chart, const Source& source);

}  // namespace wf
