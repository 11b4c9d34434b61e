// From runs and a request to the description of a chart.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/core/axis_values.hpp"
#include "engine/core/metrics.hpp"
#include "engine/plot/chart.hpp"
#include "engine/plot/views.hpp"

namespace wf {

/// What is left empty, or names something that the runs lack, is chosen to suit them.
struct ChartRequest {
  View view = View::curves;
  Metric metric = Metric::bandwidth;
  std::optional<Axis> x;
  Clock clock = Clock::device;  // device: wherever a kernel has one
  std::string baseline;
  std::optional<uint64_t> size;  // for whatever shows one size
  std::optional<bool> log_x;
  std::optional<bool> log_y;
  bool call_phases_only = false;  // leaves allocating, filling and freeing out of the memory view
  Filter only;  // a crowded chart is narrowed further, by axes that this does not name
  std::set<std::string> hidden;  // kernels to leave out, whatever `only` says
  std::string title;
  size_t reference = 0;                // the place of the run that ratios are to
  std::vector<std::string> run_names;  // tell overlaid runs apart where their hardware does not
  bool names_first = false;            // and even where it does

  bool scattered = false;  // never asked for: another tool's points make no curves
};

/// The view, metric and x axis of the experiment that the run came from, if any.
ChartRequest default_request(const Run& run);

std::vector<Source> points_of(const std::vector<RunPtr>& runs);

AxisValues axis_values(std::span<const Source> points);

struct Described {
  Chart chart;
  ChartRequest request;                           // with every choice made
  AxisValues axes;                                // of all points, shown or not
  std::vector<Metric> metrics = every<Metric>();  // those that the points shown could give
};

/// Several runs are overlaid. Takes a while for a large run, and may be called on any thread.
Described describe_chart(std::vector<RunPtr> runs, ChartRequest request);

/// Fills in the origin and the footer, from the chart's runs.
void tell_origin(Chart& chart);

/// Whether the request's view shows one size only.
bool shows_one_size(const ChartRequest& request);

}  // namespace wf
