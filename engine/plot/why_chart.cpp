#include "engine/plot/why_chart.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/core/counters.hpp"
#include "engine/plot/describe.hpp"
#include "engine/plot/wording.hpp"

namespace wf {
namespace {

/// With a bar and a column for each kernel.
void add_counter_row(BarGroup& group, const std::string& label, Metric metric,
                     std::span<const Source> points) {
  for (size_t lane = 0; lane < points.size(); ++lane) {
    const Measurement& m = *points[lane].measurement;
    Bar bar{.label = label, .source = points[lane], .lane = lane, .starts_row = lane == 0};
    bar.cells.resize(points.size());
    bar.cells[lane] = "not read";
    if (const auto value = metric_of(m, metric)) {
      bar.segments = {{*value, run_colour(lane)}};
      bar.cells[lane] = format_value(value, Unit::percent);
    }
    group.bars.push_back(std::move(bar));
  }
}

}  // namespace

Chart describe_why(const RunPtr& run, const Explained& explained) {
  const Measurement& m = *explained.point;
  std::vector<Source> points = {{run.get(), &m}};
  if (explained.baseline != nullptr) {
    points.insert(points.begin(), {run.get(), explained.baseline});
  }
  Chart chart{.title = fmt::format("{} is limited by {}", kernel_name(m.point.kernel),
                                   info_of(limited_by(m).value()).phrase),
              .subtitle = input_line(m.point),
              .runs = {run},
              .method = "Method: hardware counters, from calls apart from the timed ones."};
  tell_origin(chart);

  BarGroup loads{.heading = "Load", .axis = {.unit = Unit::percent}, .lanes = points.size()};
  for (const Source& source : points) {
    const std::string& kernel = source.measurement->point.kernel;
    loads.columns.push_back(kernel);
    chart.key.push_back({fmt::format("{}, {}", kernel_name(kernel),
                                     format_metric(*source.measurement, Metric::time)),
                         run_colour(chart.key.size())});
  }
  BarGroup stalls = loads;
  loads.guides = {{100, "peak"}};
  for (const HardwareUnit& unit : hardware_units()) {
    add_counter_row(loads, capitalised(unit.name), unit.load, points);
  }
  stalls.heading = "Warps wait for";
  stalls.axis.title = "Share of the warps' cycles";
  for (const StallReason& reason : stall_reasons()) {
    if (std::ranges::any_of(points, [&](const Source& s) {
          return counter_of(*s.measurement, reason.share) >= 1;
        })) {
      add_counter_row(stalls, fmt::format("{} ({})", reason.waits_for, reason.name), reason.share,
                      points);
    }
  }
  chart.groups = {std::move(loads), std::move(stalls)};
  std::erase_if(chart.groups, [](const BarGroup& group) { return group.bars.empty(); });
  return chart;
}

std::string bars_as_text(const Chart& chart) {
  constexpr int full_bar = 20;
  std::vector<std::string> lines;
  for (const BarGroup& group : chart.groups) {
    lines.insert(lines.end(), {"", fmt::format("{:<44}", group.heading)});
    for (const std::string& kernel : group.columns) {
      lines.back() += fmt::format("  {:<29.29}", printable(kernel));
    }
    for (const Bar& bar : group.bars) {
      if (bar.starts_row) {
        lines.push_back(fmt::format("  {:<42}", bar.label));
      }
      const double percent = bar.segments.empty() ? 0 : std::min(bar.segments[0].length, 100.0);
      const std::string filled(std::lround(percent / 100 * full_bar), '#');
      lines.back() += fmt::format("  {:.<{}} {:>8}", filled, full_bar, bar.cells[bar.lane]);
    }
  }
  return join(lines, "", [](const std::string& line) {
    return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  });
}

std::vector<std::string> point_labels(const PointList& points) {
  const AxisValues axes(points);
  std::vector<std::string> labels;
  for (const Measurement* m : points) {
    std::string label = axis_phrase(size_axis(), m->point);
    for (const Axis& axis : built_in_axes()) {
      const bool tells = axes.varies(axis) && axis != size_axis() && axis != kernel_axis();
      append(label, ", ", tells && !axis.derived ? axis_phrase(axis, m->point) : "");
    }
    labels.push_back(std::move(label));
  }
  return labels;
}

}  // namespace wf
