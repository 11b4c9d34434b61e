// The view of which kernel wins for each number of rows and each width.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/plot/chart_data.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

constexpr size_t most_heat_map_lines = 32;

/// Sizes that are cut to whole rows would otherwise give every point a line of its own.
uint64_t nearest_power_of_two(uint64_t count) {
  return uint64_t{1} << std::lround(std::log2(count));
}

struct BestPoint {
  Source source;
  Reading reading;
};

/// By width, then by rows.
using BestPoints = std::map<std::pair<uint64_t, uint64_t>, BestPoint>;

BestPoints best_points(const ChartData& data, std::vector<Note>& notes) {
  const ChartRequest& request = data.request;
  const double sign = info_of(request.metric).higher_is_better ? 1 : -1;
  const Baselines baselines(data.runs, request.metric == Metric::speedup ? request.baseline : "");
  BestPoints best;
  Absences absences;
  for (const Source& source : data.points) {
    const Case& point = source.measurement->point;
    if (point.shape.size() != 2 || point.n == 0) {
      continue;
    }
    const auto reading = read_metric(source, request.metric, request.clock, baselines.of(source));
    if (!reading) {
      absences.add(kernel_name(point.kernel), *source.measurement, request.metric);
      continue;
    }
    const BestPoint candidate{source, *reading};
    BestPoint& held =
        best.try_emplace({point.shape[1], nearest_power_of_two(point.shape[0])}, candidate)
            .first->second;
    held = sign * reading->value > sign * held.reading.value ? candidate : held;
  }
  absences.write(notes);
  return best;
}

PlotAxis count_categories(std::string title, const std::set<uint64_t>& counts) {
  PlotAxis axis{std::move(title), Scale::category};
  std::ranges::transform(counts, std::back_inserter(axis.categories),
                         [](uint64_t count) { return format_count(count); });
  return axis;
}

/// A cell has no marker to tell apart two kernels of one colour, so the second takes another.
Colour unused_colour(const std::string& kernel, const std::vector<Swatch>& key) {
  Colour colour = kernel_style(kernel).colour;
  for (size_t i = 0; i < key.size() && std::ranges::count(key, colour, &Swatch::colour) > 0; ++i) {
    colour = distinct_style(i).colour;
  }
  return colour;
}

}  // namespace

std::string cell_figure(Metric metric, double value) {
  const Unit unit = info_of(metric).unit;
  return unit == Unit::seconds ? format_seconds(value)
                               : format_figure(value) + (unit == Unit::percent ? "%"
                                                         : unit == Unit::ratio ? "×"
                                                                               : "");
}

void describe_heat_map(ChartData& data, Chart& chart) {
  const BestPoints best = best_points(data, chart.notes);
  std::set<uint64_t> widths;
  std::set<uint64_t> rows;
  std::set<std::pair<size_t, std::string>> winners;
  ClocksUsed clocks;
  for (const auto& [at, point] : best) {
    const std::string& kernel = point.source.measurement->point.kernel;
    widths.insert(at.first);
    rows.insert(at.second);
    winners.emplace(kernel_rank(kernel), kernel);
    clocks.add(point.reading.clock);
  }
  if (best.empty() || widths.size() > most_heat_map_lines) {
    chart.blank =
        best.empty()
            ? "A heat map needs matrices. Set a Width under More, or choose the experiment Rows."
            : fmt::format("Too many widths; use the filter to choose up to {}.",
                          most_heat_map_lines);
    return;
  }

  for (const auto& [rank, kernel] : winners) {
    chart.key.push_back({kernel_name(kernel), unused_colour(kernel, chart.key)});
  }
  HeatMap& map = chart.heat_map.emplace(count_categories("Width (elements)", widths),
                                        count_categories("Rows (nearest power of two)", rows));
  const auto place = [](const auto& set, const auto& item) {
    return static_cast<size_t>(std::distance(set.begin(), set.find(item)));
  };
  for (const auto& [at, point] : best) {
    const std::string& kernel = point.source.measurement->point.kernel;
    const std::string figure = cell_figure(data.request.metric, point.reading.value);
    const size_t in_key = place(winners, std::pair(kernel_rank(kernel), kernel));
    Bar bar{.label = kernel_name(kernel),
            .segments = {{point.reading.value, chart.key[in_key].colour}},
            .cells = {clocks.marked(figure, point.reading.clock)},
            .source = point.source};
    map.cells.push_back({place(widths, at.first), place(rows, at.second), in_key, std::move(bar)});
  }
  chart.subtitle = fmt::format("{} of the best kernel", info_of(data.request.metric).title);
  append(chart.subtitle, " · ", info_of(data.request.metric).timed ? clocks.text() : "");
}

}  // namespace wf
