// The views that are made of bars at one size: the ladder, and the phases of each memory kind.
#include <algorithm>
#include <cmath>
#include <tuple>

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

/// The points in the order of `key`, and no more than can be read.
template <class Key>
std::vector<Source> rows_of(const ChartData& data, Chart& chart, Key key) {
  std::vector<Source> rows = data.points;
  std::ranges::stable_sort(rows, {}, [&](const Source& s) { return key(s.measurement->point); });
  if (rows.size() > max_bars) {
    chart.notes.push_back({fmt::format("Showing {} of {} bars; use the filter to see the others.",
                                       max_bars, rows.size())});
    rows.resize(max_bars);
  }
  return rows;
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

std::string gibibytes(uint64_t bytes) {
  return fmt::format("{:.2f}", std::ldexp(static_cast<double>(bytes), -30));
}

std::string crossover_text(const std::vector<Crossover>& all, const Case& point) {
  const Case series = without_size(point);
  const auto found =
      std::ranges::find_if(all, [&](const Crossover& c) { return without_size(c.gpu) == series; });
  if (found == all.end()) {
    return "";
  }
  return found->from_n ? "from " + format_count(*found->from_n)
                       : "not by " + format_count(found->gpu.n);
}

std::vector<Phase> phases_shown(const ChartRequest& request) {
  std::vector<Phase> phases = every<Phase>();
  std::erase_if(phases,
                [&](Phase phase) { return request.call_phases_only && !info_of(phase).in_call; });
  return phases;
}

Bar phase_bar(const ChartData& data, const Source& source, const std::vector<Crossover>& wins) {
  const Measurement& m = *source.measurement;
  Bar bar{.label = fmt::format("{} · {}", id_of(m.point.memory), m.point.kernel), .source = source};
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
               crossover_text(wins, m.point),
               m.device_free
                   ? gibibytes(m.device_free->before) + " / " + gibibytes(m.device_free->after)
                   : ""};
  return bar;
}

}  // namespace

void describe_ladder(ChartData& data, Chart& chart) {
  const ChartRequest& request = data.request;
  const std::vector<Source> rows =
      rows_of(data, chart, [](const Case& point) { return kernel_rank(point.kernel); });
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
                 .columns = {std::string(info_of(request.metric).heading), "Step's\ngain", "over",
                             "In all, over\n" + short_name(request.baseline)},
                 .guides = metric_guides(data)};
  if (request.metric == Metric::ratio) {
    group.columns = {group.columns.front(), "Interval", "Verdict"};
  }
  Gains gains(data, clocks);
  Absences absences;
  for (const Source& source : rows) {
    const Measurement& m = *source.measurement;
    Bar bar{data.name_of(m.point.kernel), kernel_style(m.point.kernel), {}, {}, {""}, source};
    const std::string variant = data.variant(source, {kernel_axis()});
    if (m.imported && !data.axes.varies(kernel_axis()) && !variant.empty()) {
      bar.label.clear();  // the title has it
    }
    append(bar.label, " · ", variant);
    if (const auto reading = read(source); reading && group.axis.can_show(reading->value)) {
      bar.segments = {{reading->value, bar.marker->colour}};
      bar.cells[0] = clocks.marked(format_value(reading->value, group.axis.unit), reading->clock);
      bar.label += m.cached ? " (cached)" : "";
    } else {
      bar.absent = absence(m);
      absences.add(bar.label, m, request.metric);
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
  for (const Source& source : rows_of(data, chart, order)) {
    const Measurement& m = *source.measurement;
    const std::string heading = capitalised(id_of(m.point.op));
    if (chart.groups.empty() || chart.groups.back().heading != heading) {
      chart.groups.push_back(
          {.heading = heading,
           .axis = {"", Scale::linear, Unit::seconds},
           .columns = {"Total", "Call", "Beats\nthe CPU", "GPU free (GiB)\nbefore / after"}});
    }
    chart.groups.back().bars.push_back(phase_bar(data, source, wins[source.run]));
    if (m.status != Status::ok) {
      absences.add(std::string(id_of(m.point.memory)), m, Metric::time);
    }
  }
  absences.write(chart.notes);
  for (const Phase phase : phases_shown(data.request)) {
    chart.key.push_back({std::string(info_of(phase).label), phase_colour(phase)});
  }
  chart.subtitle = "wall-clock phases; GPU against CPU by call time, transfer included";
}

}  // namespace wf
