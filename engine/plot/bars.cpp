// The views that are made of bars at one size: the ladder, and the phases of each memory kind.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "engine/analysis/comparison.hpp"
#include "engine/analysis/findings.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/plot/chart_data.hpp"
#include "engine/plot/imported.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// The points in the order of `key`, and no more than `most`.
template <class Key>
std::vector<Source> rows_of(const ChartData& data, Chart& chart, size_t most, Key key) {
  std::vector<Source> rows = data.points;
  std::ranges::stable_sort(rows, {}, [&](const Source& s) { return key(s.measurement->point); });
  if (rows.size() > most) {
    chart.notes.push_back({fmt::format("Showing {} of {} bars; use the filter to see the others.",
                                       most, rows.size())});
    rows.resize(most);
  }
  return rows;
}

/// Whether each kernel has one row, with a bar for every run.
bool runs_share_rows(const ChartData& data) {
  constexpr size_t most_runs = 4;
  return data.runs.size() > 1 && data.runs.size() <= most_runs && !data.axes.has_imported() &&
         data.request.metric != Metric::ratio &&
         std::ranges::none_of(data.runs, [](auto& run) { return run->origin == Origin::imported; });
}

/// As ChartData::variant, for a label that several runs share.
std::string variant_of_row(const ChartData& data, const Source& source) {
  const std::string variant = data.variant(source, {kernel_axis()});
  const size_t run = data.run_labels[data.place_of(source.run)].size();
  return variant.substr(0, variant.size() - std::min(variant.size(), run + std::strlen(" · ")));
}

std::string ladder_label(const ChartData& data, const Source& source, bool shared) {
  const Measurement& m = *source.measurement;
  const std::string variant =
      shared ? variant_of_row(data, source) : data.variant(source, {kernel_axis()});
  const bool in_title = m.imported && !data.axes.varies(kernel_axis()) && !variant.empty();
  std::string label = in_title ? "" : data.name_of(m.point.kernel);
  append(label, " · ", variant);
  return label;
}

std::string absence(const Measurement& m) {
  return std::string(m.status == Status::ok ? "no value" : info_of(m.status).in_chart);
}

/// The step that a kernel builds on, or else the one before it on the ladder.
const KernelInfo* predecessor(const std::string& kernel) {
  const KernelInfo* info = find_kernel(kernel);
  if (info == nullptr || !info->builds_on.empty()) {
    return info != nullptr ? find_kernel(info->builds_on) : nullptr;
  }
  return info->step > 1 ? &*std::ranges::find(catalogue(), info->step - 1, &KernelInfo::step)
                        : nullptr;
}

std::string short_name(const std::string& kernel) {
  const KernelInfo* info = find_kernel(kernel);
  return info != nullptr && info->step > 0 ? fmt::format("step {}", info->step) : kernel;
}

/// Works out the ladder's ratios, each on one clock.
class Gains {
 public:
  Gains(const ChartData& data, const ClocksUsed& clocks) : data_(data), clocks_(clocks) {}

  void add_cells(const Source& source, Bar& bar) {
    const KernelInfo* before = predecessor(source.measurement->point.kernel);
    const std::string step = before != nullptr ? over(source, std::string(before->id)) : "";
    bar.cells.push_back(step);
    bar.cells.push_back(step.empty() ? "" : short_name(std::string(before->id)));
    bar.cells.push_back(over(source, data_.request.baseline));
  }

 private:
  std::string over(const Source& source, const std::string& kernel) {
    const Baselines& baselines = baselines_.try_emplace(kernel, data_.runs, kernel).first->second;
    const Measurement* baseline = baselines.of(source);
    const auto gain = baseline != nullptr
                          ? speedup(*source.measurement, *baseline, data_.request.clock)
                          : std::nullopt;
    return gain ? clocks_.marked(format_value(gain->ratio, Unit::ratio), gain->clock) : "";
  }

  const ChartData& data_;
  const ClocksUsed& clocks_;
  std::map<std::string, Baselines> baselines_;
};

/// Other tools' benchmarks are no steps of the ladder.
void drop_gains(BarGroup& group) {
  group.columns.resize(1);
  for (Bar& bar : group.bars) {
    bar.cells.resize(1);
  }
}

/// Puts the bars that differ only in their run into one row, each in its run's colour, and gives
/// every run its own columns.
void share_rows(const ChartData& data, BarGroup& group, Chart& chart) {
  const size_t runs = group.lanes = data.runs.size();
  const std::string unit = group.columns.front();
  group.columns.assign(2 * runs + 1, "over");
  for (size_t run = 0; run < runs; ++run) {
    chart.key.push_back({data.run_labels[run], run_colour(run)});
    group.columns[run] = data.run_labels[run] + '\n' + unit;
    group.columns[runs + run] = data.run_labels[run] + "\nspeed-up";
  }
  const Bar* previous = nullptr;
  bool base_named = false;
  for (Bar& bar : group.bars) {
    bar.lane = data.place_of(bar.source.run);
    bar.starts_row = previous == nullptr || previous->lane >= bar.lane ||
                     previous->source.measurement->point != bar.source.measurement->point;
    base_named = base_named && !bar.starts_row;
    const std::vector<std::string> cells = std::exchange(bar.cells, {});
    bar.cells.resize(group.columns.size());
    bar.cells[bar.lane] = bar.absent.empty() ? cells[0] : std::exchange(bar.absent, {});
    bar.cells[runs + bar.lane] = cells[1];
    bar.cells.back() = base_named ? "" : cells[2];
    base_named = base_named || !cells[2].empty();
    bar.marker.reset();
    for (Segment& segment : bar.segments) {
      segment.colour = run_colour(bar.lane);
    }
    previous = &bar;
  }
}

std::string crossover_text(const std::vector<Crossover>& all, const Case& point) {
  const Case series = without_size(point);
  const auto found =
      std::ranges::find_if(all, [&](const Crossover& c) { return without_size(c.gpu) == series; });
  if (found == all.end()) {
    return "";
  }
  return found->from_n ? "from " + format_count(*found->from_n) : "no";
}

std::vector<Phase> phases_shown(const ChartRequest& request) {
  std::vector<Phase> phases = every<Phase>();
  std::erase_if(phases,
                [&](Phase phase) { return request.call_phases_only && !info_of(phase).in_call; });
  return phases;
}

Bar phase_bar(const ChartData& data, const Source& source, const std::vector<Crossover>& wins) {
  const Measurement& m = *source.measurement;
  Bar bar{.label = m.point.memory == Memory::host ? "" : capitalised(id_of(m.point.memory)),
          .source = source};
  const KernelInfo* kernel = find_kernel(m.point.kernel);
  append(bar.label, " · ", kernel != nullptr ? kernel->title : std::string_view(m.point.kernel));
  append(bar.label, " · ", data.variant(source, {kernel_axis(), op_axis(), memory_axis()}));
  if (m.status != Status::ok || !m.phases) {
    bar.absent = m.status == Status::ok ? "no phases in this run" : absence(m);
    return bar;
  }
  double total = 0;
  for (const Phase phase : phases_shown(data.request)) {
    bar.segments.push_back({(*m.phases)[phase], phase_colour(phase)});
    total += (*m.phases)[phase];
  }
  bar.cells = {format_seconds(total), m.call_time ? format_seconds(m.call_time->median_s()) : "",
               crossover_text(wins, m.point)};
  return bar;
}

}  // namespace

void describe_ladder(ChartData& data, Chart& chart) {
  const ChartRequest& request = data.request;
  const bool shared = runs_share_rows(data);
  const std::vector<Source> rows =
      rows_of(data, chart, max_bars * (shared ? data.runs.size() : 1), [shared](const Case& point) {
        return std::pair(kernel_rank(point.kernel), shared ? point : Case());
      });
  const Baselines baselines(data.runs, request.baseline);
  const auto read = [&](const Source& source) {
    return read_metric(source, request.metric, request.clock, baselines.of(source));
  };
  ClocksUsed clocks;
  for (const Source& source : rows) {
    if (const auto reading = read_metric(source, Metric::time, request.clock)) {
      clocks.add(reading->clock);
    }
  }

  BarGroup group{.axis = metric_axis(request.metric),
                 .columns = {std::string(info_of(request.metric).heading), "Speed-up", "over",
                             "Speed-up\nover " + short_name(request.baseline)},
                 .guides = metric_guides(data)};
  if (request.metric == Metric::ratio) {
    group.columns = {group.columns.front(), "Interval", "Verdict"};
  }
  Gains gains(data, clocks);
  Absences absences;
  for (const Source& source : rows) {
    const Measurement& m = *source.measurement;
    Bar bar{ladder_label(data, source, shared), kernel_style(m.point.kernel), {}, {}, {""}, source};
    if (const auto reading = read(source); reading && group.axis.can_show(reading->value)) {
      bar.segments = {{reading->value, bar.marker->colour}};
      bar.cells[0] = clocks.marked(format_value(reading->value, group.axis.unit), reading->clock);
      bar.label += m.cached ? " (cached)" : "";
    } else {
      bar.absent = absence(m);
      absences.add(ladder_label(data, source, false), m, request.metric);
    }
    if (source.pair != nullptr) {
      bar.cells.push_back(describe_interval(*source.pair));
      bar.cells.emplace_back(id_of(source.pair->verdict));
    } else {
      gains.add_cells(source, bar);
    }
    group.bars.push_back(std::move(bar));
  }
  absences.write(chart.notes);
  if (!data.axes.has_native()) {
    drop_gains(group);
  } else if (shared) {
    share_rows(data, group, chart);
  }
  chart.groups.push_back(std::move(group));
  chart.subtitle = clocks.text();
  chart.subtitle += chart.subtitle.empty() ? "" : ", median";
  if (data.axes.has_imported()) {
    chart.subtitle = imported_timing(data, clocks);
  }
}

void describe_memory(ChartData& data, Chart& chart) {
  std::map<const Run*, std::vector<Crossover>> wins;
  for (const RunPtr& run : data.runs) {
    wins[run.get()] = crossovers(*run);
  }
  const auto order = [](const Case& point) {
    return std::tuple(rank_of(point.op), rank_of(point.memory), kernel_rank(point.kernel));
  };
  Absences absences;
  for (const Source& source : rows_of(data, chart, max_bars, order)) {
    const Measurement& m = *source.measurement;
    if (m.status != Status::ok) {
      absences.add(std::string(id_of(m.point.memory)), m, Metric::time);
    }
    if (m.status == Status::skipped) {
      continue;  // the note says it once, where empty rows would crowd the others
    }
    const std::string heading = capitalised(id_of(m.point.op));
    if (chart.groups.empty() || chart.groups.back().heading != heading) {
      chart.groups.push_back({.heading = heading,
                              .axis = {"", Scale::linear, Unit::seconds},
                              .columns = {"Total", "Call\nalone", "Call beats\nthe CPU"}});
    }
    chart.groups.back().bars.push_back(phase_bar(data, source, wins[source.run]));
  }
  absences.write(chart.notes);
  for (const Phase phase : phases_shown(data.request)) {
    chart.key.push_back({std::string(info_of(phase).label), phase_colour(phase)});
  }
  chart.subtitle = "where the time goes; the call is transfer, compute and copy back";
}

}  // namespace wf
