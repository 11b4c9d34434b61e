#include "engine/plot/chart_data.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "engine/analysis/comparison.hpp"
#include "engine/plot/imported.hpp"
#include "engine/plot/overlay.hpp"
#include "engine/plot/wording.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

std::pair<const Run*, Case> input_key(const Source& source) {
  return {source.run, memory_axis().without(kernel_axis().without(source.measurement->point))};
}

/// An environment variable tells whoever ran the sweep what to change, and nobody else anything.
std::string without_variable(std::string note) {
  constexpr std::string_view variable = "WARPFOLD_MANAGED_LIMIT";
  const size_t at = note.find(variable);
  if (at == std::string::npos) {
    return note;
  }
  return note.starts_with("managed memory is")
             ? "managed memory was turned off on that machine"
             : note.replace(at, variable.size(), "that machine's limit");
}

}  // namespace

std::string why_absent(const Measurement& m, Metric metric) {
  if (m.status != Status::ok) {
    return m.note.empty() ? "the run gives no reason" : without_variable(m.note);
  }
  const MetricInfo& info = info_of(metric);
  return std::string(m.imported && info.of != nullptr ? "the file does not give it"
                                                      : info.why_absent);
}

ChartData::ChartData(std::span<const RunPtr> all_runs, ChartRequest chosen,
                     std::vector<Source> shown)
    : runs(all_runs),
      request(std::move(chosen)),
      points(std::move(shown)),
      axes(axis_values(points)),
      run_labels(request.names_first ? request.run_names : label_runs(runs, request.run_names)),
      stem(shared_stem(axes)) {}

std::string ChartData::name_of(const std::string& kernel) const {
  return stem.empty() ? kernel_name(kernel) : without_stem(kernel, stem);
}

size_t ChartData::place_of(const Run* run) const {
  return std::ranges::find_if(runs, [&](const RunPtr& r) { return r.get() == run; }) - runs.begin();
}

bool ChartData::on_cpu_only() const {
  return axes.values(memory_axis()) == std::vector{std::string(id_of(Memory::host))};
}

std::string ChartData::variant(const Source& source, const std::vector<Axis>& told) const {
  const Case& point = source.measurement->point;
  const auto tells_apart = [&](const Axis& axis) {
    return axes.varies(axis) && std::ranges::count(told, axis) == 0;
  };
  const bool many = std::ranges::count_if(built_in_axes(), tells_apart) > 2;
  std::string text = point.imported
                         ? imported_variant(*this, point)
                         : join(built_in_axes(), " · ", [&](const Axis& axis) {
                             // Where much varies, a name would be mostly defaults.
                             const bool implied =
                                 axis.id == "accumulate" || (many && !axis.defines_task);
                             const bool left_out = implied && axis.rank(point) == axis.rank({});
                             return tells_apart(axis) && axis.applies(point) && !left_out
                                        ? axis_phrase(axis, point)
                                        : "";
                           });
  const bool one_run = run_labels.size() < (request.metric == Metric::ratio ? 3U : 2U);
  const std::string label = one_run ? "" : run_labels[place_of(source.run)];
  // The label of a file with several GPUs may list them all, and the point has named its own.
  const bool repeats = device_axis().applies(point) && request.x != device_axis() &&
                       label == hardware_name(*source.run);
  append(text, " · ", repeats ? "" : label);
  const auto is_imported = [](const RunPtr& run) { return run->origin == Origin::imported; };
  if (source.run->origin == Origin::imported && !std::ranges::all_of(runs, is_imported)) {
    append(text, " · ", "imported");
  }
  return text;
}

size_t apply_filter(const Filter& filter, std::vector<Source>& points) {
  return std::erase_if(points,
                       [&](const Source& s) { return !passes(s.measurement->point, filter); });
}

const Axis& x_axis_for(const Case& point, const ChartRequest& request) {
  return request.x->imported && !point.imported ? size_axis() : *request.x;
}

Baselines::Baselines(std::span<const RunPtr> runs, const std::string& kernel) {
  for (const RunPtr& run : runs) {
    for (const Measurement& m : run->points) {
      if (m.point.kernel == kernel) {
        by_input_[input_key({run.get(), &m})].push_back(&m);
      }
    }
  }
}

const Measurement* Baselines::of(const Source& source) const {
  const auto found = by_input_.find(input_key(source));
  if (found == by_input_.end()) {
    return nullptr;
  }
  const Case& point = source.measurement->point;
  for (const Measurement* baseline : found->second) {
    if (std::ranges::all_of(built_in_axes(), [&](const Axis& axis) {
          return axis.defines_task || !axis.applies(point) || !axis.applies(baseline->point) ||
                 axis.rank(point) == axis.rank(baseline->point);
        })) {
      return baseline;
    }
  }
  return nullptr;
}

std::optional<Reading> read_metric(const Source& source, Metric metric, Clock preferred,
                                   const Measurement* baseline) {
  const Measurement& m = *source.measurement;
  if (metric == Metric::ratio && source.pair != nullptr && source.pair->ratio) {
    const TimeRatio& ratio = *source.pair->ratio;
    const Interval span = ratio.interval.value_or(Interval{ratio.value, ratio.value});
    return Reading{ratio.value, span.low, span.high, ratio.clock};
  }
  if (const auto gain = baseline != nullptr ? speedup(m, *baseline, preferred) : std::nullopt;
      gain && metric == Metric::speedup) {
    const Timing& timing = *m.timing(gain->clock);
    const double baseline_s = gain->ratio * timing.median_s();
    return Reading{gain->ratio, baseline_s / timing.upper_quartile_s(),
                   baseline_s / timing.lower_quartile_s(), gain->clock};
  }
  const MetricInfo& info = info_of(metric);
  if (m.status != Status::ok || !metric_of(m, metric)) {
    return std::nullopt;
  }
  if (!info.timed || !m.timing(m.best_clock())) {
    const double value = *metric_of(m, metric);
    return Reading{value, value, value, preferred};
  }
  const Clock clock = preferred == Clock::call ? Clock::call : m.best_clock();
  const auto& timing = m.timing(clock);
  if (!timing) {
    return std::nullopt;
  }
  const double first = *info.of(m, timing->lower_quartile_s());
  const double third = *info.of(m, timing->upper_quartile_s());
  return Reading{*info.of(m, timing->median_s()), std::min(first, third), std::max(first, third),
                 clock};
}

PlotAxis metric_axis(Metric metric) {
  const MetricInfo& info = info_of(metric);
  return {.title = std::string(info.title), .unit = info.unit, .suffix = std::string(info.suffix)};
}

std::vector<Guide> metric_guides(const ChartData& data) {
  const Metric metric = data.request.metric;
  if (metric == Metric::peak) {
    return {{100, "peak"}};
  }
  if (info_of(metric).unit == Unit::ratio) {
    return {{1, ""}};
  }
  const bool in_elements =
      metric == Metric::throughput && !data.axes.varies(type_axis()) && !data.axes.has_imported();
  if (metric != Metric::bandwidth && !in_elements) {
    return {};
  }
  std::set<std::tuple<size_t, std::string, bool>> seen;
  std::vector<Guide> guides;
  for (const Source& source : data.points) {
    const Measurement& m = *source.measurement;
    const size_t run = data.place_of(source.run);
    if (!m.peak_gb_s ||
        !seen.emplace(run, device_axis().text(m.point), crosses_bus(m.point.memory)).second) {
      continue;
    }
    const double value =
        *m.peak_gb_s / static_cast<double>(in_elements ? size_of(m.point.type) : 1);
    const std::string label = fmt::format("{} {}{}", crosses_bus(m.point.memory) ? "bus" : "peak",
                                          format_figure(value), info_of(metric).suffix);
    if (const auto same = std::ranges::find(guides, value, &Guide::value); same != guides.end()) {
      same->label = label;  // it holds for more than one run, so it names none
    } else {
      std::string whose = data.run_labels.empty() ? "" : data.run_labels[run];
      whose = device_axis().applies(m.point) ? device_axis().text(m.point) : whose;
      append(whose, " ", label);
      guides.push_back({value, whose});
    }
  }
  return guides;
}

void Absences::add(const std::string& name, const Measurement& m, Metric metric) {
  // Reasons that differ only in their figures, such as the bytes needed, are told once.
  const auto wording = [](const std::string& text) {
    return std::string_view(text).substr(0, text.find_first_of("0123456789"));
  };
  const std::string reason = why_absent(m, metric);
  auto group = std::ranges::find_if(groups_, [&](const Group& g) {
    return g.status == m.status && wording(g.reason) == wording(reason);
  });
  if (group == groups_.end()) {
    constexpr size_t most_groups = 64;
    if (groups_.size() >= most_groups && m.status != Status::wrong) {
      return;
    }
    group = groups_.insert(group, {m.status, reason, {}, m.point.size(), m.point.size()});
  }
  if (std::ranges::find(group->names, name) == group->names.end()) {
    group->names.push_back(name);
  }
  group->sizeless += m.imported ? 1 : 0;
  group->least_n = std::min(group->least_n, m.point.size());
  group->most_n = std::max(group->most_n, m.point.size());
}

void Absences::write(std::vector<Note>& notes) const {
  constexpr size_t most_notes = 3;
  constexpr size_t most_names = 3;
  const auto alarming = [](const Group& g) { return is_fault(g.status); };
  std::vector<Group> groups = groups_;
  std::ranges::stable_partition(groups, alarming);
  for (const Group& group : at_most(groups, most_notes)) {
    const size_t named = group.names.size() <= most_names ? group.names.size() : most_names - 1;
    std::string names = join(std::span(group.names).first(named), "; ", std::identity());
    if (named < group.names.size()) {
      names += fmt::format(" and {} more", group.names.size() - named);
    }
    std::string sizes = format_count(group.least_n);
    append(sizes, " to ", group.most_n > group.least_n ? format_count(group.most_n) : "");
    const std::string where =
        group.sizeless > 0 ? counted(group.sizeless, "point") : fmt::format("at {}", sizes);
    notes.push_back(
        {fmt::format("{} {} ({}, {}): {}", alarming(group) ? "×" : "–",
                     capitalised(info_of(group.status).in_chart), names, where, group.reason),
         alarming(group)});
  }
  if (groups.size() > most_notes) {
    notes.push_back({"More points are missing for other reasons; the table lists them."});
  }
}

std::string ClocksUsed::text() const {
  if (device) {
    return call ? "device time († call time)" : "device time";
  }
  return call ? "call time" : "";
}

}  // namespace wf
