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
  return {source.run,
          without(without(source.measurement->point, Setting::kernel), Setting::memory)};
}

/// Whether a point that has a time has the rates that the metric needs too.
bool gives(const Measurement& m, Metric metric) {
  switch (metric) {
    case Metric::bandwidth:
      return bandwidth_gb_s(m, 1).has_value();
    case Metric::throughput:
      return throughput_gelem_s(m, 1).has_value();
    case Metric::peak:
      return bandwidth_gb_s(m, 1) && m.peak_gb_s;
    default:
      return true;
  }
}

std::string why_absent(const Measurement& m, Metric metric) {
  if (m.status != Status::ok) {
    return m.note.empty() ? "the run gives no reason" : m.note;
  }
  if (m.imported && metric != Metric::speedup && metric != Metric::ratio) {
    return "the file does not give it";
  }
  switch (metric) {
    case Metric::peak:
      return "no peak is known for this memory";
    case Metric::speedup:
      return "the baseline has no right result on the same input and clock";
    case Metric::ratio:
      return "the other run has no right result for the same case and clock";
    case Metric::error:
      return "the run gives no error for this result";
    default:
      return "the run has no such time";
  }
}

}  // namespace

ChartData::ChartData(std::span<const RunPtr> all_runs, ChartRequest chosen,
                     std::vector<Source> shown)
    : runs(all_runs),
      request(std::move(chosen)),
      points(std::move(shown)),
      axes(points),
      run_labels(request.names_first ? request.run_names : label_runs(runs, request.run_names)),
      stem(shared_stem(axes)) {}

std::string ChartData::name_of(const std::string& kernel) const {
  return stem.empty() ? kernel_name(kernel) : without_stem(kernel, stem);
}

size_t ChartData::place_of(const Run* run) const {
  return std::ranges::find_if(runs, [&](const RunPtr& r) { return r.get() == run; }) - runs.begin();
}

std::string ChartData::variant(const Source& source, std::span<const Setting> told) const {
  const Case& point = source.measurement->point;
  std::vector<Setting> settings = every<Setting>();
  std::erase_if(settings, [&](Setting setting) {
    return !axes.varies(setting) || std::ranges::find(told, setting) != told.end();
  });
  std::string text;
  if (source.measurement->imported) {
    text = imported_variant(*this, *source.measurement);
    settings.clear();
  }
  for (const Setting setting : settings) {
    // Where much varies, a name would be mostly defaults.
    const bool implied =
        setting == Setting::accumulate || (settings.size() > 2 && setting > Setting::type);
    const bool left_out = implied && rank_of(point, setting) == rank_of(Case(), setting);
    if (applies(point, setting) && !left_out) {
      append(text, " · ", setting_phrase(point, setting));
    }
  }
  const bool one_run = run_labels.size() < (request.metric == Metric::ratio ? 3U : 2U);
  const std::string label = one_run ? "" : run_labels[place_of(source.run)];
  // The label of a file with several GPUs may list them all, and the point has named its own.
  const bool repeats = source.measurement->imported &&
                       !source.measurement->imported->device.empty() && request.axis != "Device" &&
                       label == hardware_name(*source.run);
  append(text, " · ", repeats ? "" : label);
  const auto is_imported = [](const RunPtr& run) { return run->origin == Origin::imported; };
  if (source.run->origin == Origin::imported && !std::ranges::all_of(runs, is_imported)) {
    append(text, " · ", "imported");
  }
  return text;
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
    const auto agrees = [&](Setting setting) {
      return !applies(point, setting) || !applies(baseline->point, setting) ||
             rank_of(point, setting) == rank_of(baseline->point, setting);
    };
    if (agrees(Setting::memory) && agrees(Setting::block) && agrees(Setting::chunk)) {
      return baseline;
    }
  }
  return nullptr;
}

std::optional<Reading> read_metric(const Measurement& m, Metric metric, Clock preferred,
                                   const Measurement* baseline) {
  if (m.status != Status::ok) {
    return std::nullopt;
  }
  Clock clock = preferred == Clock::call ? Clock::call : m.best_clock();
  if (metric == Metric::error) {
    const double error = m.rel_error.value_or(0);
    return m.rel_error ? std::optional(Reading{error, error, error, preferred}) : std::nullopt;
  }
  const auto gain = baseline != nullptr ? speedup(m, *baseline, preferred) : std::nullopt;
  double ratio = 0;
  if (metric == Metric::speedup && gain) {
    clock = gain->clock;
    ratio = gain->ratio;
  }
  const auto& timing = m.timing(clock);
  if (!timing || (metric == Metric::speedup && !gain) || !gives(m, metric)) {
    return std::nullopt;
  }
  const auto at = [&](double seconds) {
    switch (metric) {
      case Metric::time:
        return seconds;
      case Metric::throughput:
        return *throughput_gelem_s(m, seconds);
      case Metric::peak:
        return 100 * *bandwidth_gb_s(m, seconds) / *m.peak_gb_s;
      case Metric::speedup:
        return ratio * timing->median_s() / seconds;
      default:
        return *bandwidth_gb_s(m, seconds);
    }
  };
  const double first = at(timing->lower_quartile_s());
  const double third = at(timing->upper_quartile_s());
  return Reading{at(timing->median_s()), std::min(first, third), std::max(first, third), clock};
}

std::optional<Reading> read_metric(const Source& source, Metric metric, Clock preferred,
                                   const Measurement* baseline) {
  if (metric != Metric::ratio) {
    return read_metric(*source.measurement, metric, preferred, baseline);
  }
  if (source.pair == nullptr || !source.pair->ratio) {
    return std::nullopt;
  }
  const TimeRatio& ratio = *source.pair->ratio;
  const Interval span = ratio.interval.value_or(Interval{ratio.value, ratio.value});
  return Reading{ratio.value, span.low, span.high, ratio.clock};
}

Axis metric_axis(const ChartRequest& request) {
  switch (request.metric) {
    case Metric::bandwidth:
      return {.title = "Bandwidth (GB/s)", .suffix = " GB/s"};
    case Metric::throughput:
      return {.title = "Throughput (10⁹ elements/s)", .suffix = " Gelem/s"};
    case Metric::time:
      return {"Time", Scale::linear, Unit::seconds};
    case Metric::peak:
      return {"Percent of peak", Scale::linear, Unit::percent, {}, "% of peak"};
    case Metric::speedup:
      return {"Speed-up", Scale::linear, Unit::ratio, {}, "×"};
    case Metric::ratio:
      return {"Time ratio", Scale::linear, Unit::ratio, {}, "×"};
    default:
      return {"Relative error"};
  }
}

std::vector<Guide> metric_guides(const ChartData& data) {
  const Metric metric = data.request.metric;
  if (metric == Metric::peak) {
    return {{100, "peak"}};
  }
  if (metric == Metric::speedup || metric == Metric::ratio) {
    return {{1, ""}};
  }
  const bool in_elements =
      metric == Metric::throughput && !data.axes.varies(Setting::type) && !data.axes.has_imported();
  if (metric != Metric::bandwidth && !in_elements) {
    return {};
  }
  std::set<std::tuple<size_t, uint64_t, bool>> seen;
  std::vector<Guide> guides;
  for (const Source& source : data.points) {
    const Measurement& m = *source.measurement;
    const size_t run = data.place_of(source.run);
    if (!m.peak_gb_s ||
        !seen.emplace(run, device_of(m.point), crosses_bus(m.point.memory)).second) {
      continue;
    }
    const double value =
        *m.peak_gb_s / static_cast<double>(in_elements ? size_of(m.point.type) : 1);
    const std::string label = fmt::format(
        "{} {} GB/s", crosses_bus(m.point.memory) ? "bus" : "peak", format_figure(*m.peak_gb_s));
    if (const auto same = std::ranges::find(guides, value, &Guide::value); same != guides.end()) {
      same->label = label;  // it holds for more than one run, so it names none
    } else {
      std::string whose = data.run_labels.empty() ? "" : data.run_labels[run];
      whose = m.imported && !m.imported->device.empty() ? m.imported->device : whose;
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
    group = groups_.insert(group, {m.status, reason, {}, m.point.n, m.point.n});
  }
  if (std::ranges::find(group->names, name) == group->names.end()) {
    group->names.push_back(name);
  }
  group->sizeless += m.imported ? 1 : 0;
  group->least_n = std::min(group->least_n, m.point.n);
  group->most_n = std::max(group->most_n, m.point.n);
}

void Absences::write(std::vector<Note>& notes) const {
  constexpr size_t most_notes = 3;
  constexpr size_t most_names = 3;
  const auto alarming = [](const Group& g) {
    return g.status == Status::wrong || g.status == Status::failed;
  };
  std::vector<Group> groups = groups_;
  std::ranges::stable_partition(groups, alarming);
  for (const Group& group : std::span(groups).first(std::min(groups.size(), most_notes))) {
    const size_t named = group.names.size() <= most_names ? group.names.size() : most_names - 1;
    std::string names = join(std::span(group.names).first(named), "; ", std::identity());
    if (named < group.names.size()) {
      names += fmt::format(" and {} more", group.names.size() - named);
    }
    std::string sizes = format_count(group.least_n);
    append(sizes, " to ", group.most_n > group.least_n ? format_count(group.most_n) : "");
    const std::string where =
        group.sizeless > 0 ? counted(group.sizeless, "point") : fmt::format("at {}", sizes);
    constexpr std::array leads = {"– Not shown", "× Wrong result", "– Not measured", "× Failed"};
    notes.push_back({fmt::format("{} ({}, {}): {}", leads[static_cast<size_t>(group.status)], names,
                                 where, group.reason),
                     alarming(group)});
  }
  if (groups.size() > most_notes) {
    notes.push_back({"Further points are missing for other reasons; the run's table has each."});
  }
}

std::string ClocksUsed::text() const {
  if (device) {
    return call ? "device time († call time)" : "device time";
  }
  return call ? "call time" : "";
}

}  // namespace wf
