#include "engine/analysis/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "engine/core/axes.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// Empty where the axis has no bearing on the point.
std::string value_of(const Case& point, const Axis& axis) {
  if (!axis.applies(point) || (axis.id == "accumulate" && point.op != Op::sum)) {
    return {};
  }
  std::string text = axis.text(point);
  append(text, " ", axis == pattern_axis() ? point.source : "");
  return text;
}

/// The one value that the run has for it, which may be none; nothing if it has several.
std::optional<std::string> constant_value(const Run& run, const Axis& axis) {
  std::string found;
  for (const Measurement& m : run.points) {
    const std::string value = value_of(m.point, axis);
    if (!found.empty() && !value.empty() && value != found) {
      return std::nullopt;
    }
    found = value.empty() ? found : value;
  }
  return found;
}

Case ignoring(Case point, std::span<const Axis> axes) {
  for (const Axis& axis : axes) {
    if (!value_of(point, axis).empty()) {
      point = axis.without(std::move(point));
    }
  }
  return point;
}

/// Gives each new point that has no partner yet the first free old point with the same key.
void pair_up(std::vector<PointPair>& pairs, std::vector<const Measurement*>& unpaired,
             std::span<const Axis> ignored) {
  std::multimap<Case, size_t> places;
  for (size_t i = 0; i < unpaired.size(); ++i) {
    places.emplace(ignoring(unpaired[i]->point, ignored), i);
  }
  for (PointPair& pair : pairs) {
    const Case key = ignoring(pair.after->point, ignored);
    const auto found = pair.matched() ? places.end() : places.lower_bound(key);
    if (found != places.end() && found->first == key) {
      std::swap(pair.before, unpaired[found->second]);
      places.erase(found);
    }
  }
  std::erase(unpaired, nullptr);
}

void warn_of_axes(std::span<const Axis> ignored, Comparison& comparison) {
  for (const Axis& axis : ignored) {
    const auto differing = std::ranges::find_if(comparison.pairs, [&](const PointPair& pair) {
      return pair.matched() &&
             value_of(pair.before->point, axis) != value_of(pair.after->point, axis);
    });
    if (differing != comparison.pairs.end()) {
      comparison.warnings.push_back(
          fmt::format("points are matched although their {} differs: {} in the old run, {} in the "
                      "new",
                      axis.id, quote(value_of(differing->before->point, axis)),
                      quote(value_of(differing->after->point, axis))));
    }
  }
}

Comparison match(const Run& before, const Run& after) {
  Comparison comparison;
  for (const Measurement& m : after.points) {
    comparison.pairs.push_back({.after = &m});
  }
  std::vector<const Measurement*> unpaired;
  unpaired.reserve(before.points.size());
  for (const Measurement& m : before.points) {
    unpaired.push_back(&m);
  }
  pair_up(comparison.pairs, unpaired, {});

  // An axis with one value in each run tells none of their points apart, so it can be ignored
  // without ambiguity.
  std::vector<Axis> ignored;
  for (const Axis& axis : built_in_axes()) {
    const auto old_value =
        unpaired.empty() || axis.defines_task ? std::nullopt : constant_value(before, axis);
    const auto new_value = old_value ? constant_value(after, axis) : std::nullopt;
    if (new_value && *new_value != *old_value) {
      ignored.push_back(axis);
    }
  }
  if (!ignored.empty()) {
    pair_up(comparison.pairs, unpaired, ignored);
    warn_of_axes(ignored, comparison);
  }
  for (const Measurement* m : unpaired) {
    comparison.pairs.push_back({.before = m});
  }
  return comparison;
}

std::optional<TimeRatio> bare_ratio(const PointPair& pair, Clock preferred) {
  const auto gain = pair.matched() ? speedup(*pair.before, *pair.after, preferred) : std::nullopt;
  if (!gain || !std::isfinite(gain->ratio) || gain->ratio <= 0) {
    return std::nullopt;
  }
  return TimeRatio{gain->ratio, gain->clock, {}};
}

/// Whether the host's state enters the time: its clocks, its other work, the path to its memory.
bool depends_on_host(const PointPair& pair) {
  const auto on_device_alone = [](const Measurement& m) {
    return m.imported ? m.imported->tool == Tool::nvbench : !crosses_bus(m.point.memory);
  };
  return pair.ratio->clock == Clock::call || !on_device_alone(*pair.before) ||
         !on_device_alone(*pair.after);
}

/// Hosts differ too much for one figure, so each kernel's drift is read from the runs. A real
/// change moves the ratios of neighbouring sizes together, and drift moves them apart.
class HostDrift {
 public:
  explicit HostDrift(std::span<const PointPair> pairs) {
    std::map<Case, std::map<uint64_t, double>> series;
    for (const PointPair& pair : pairs) {
      if (pair.ratio && depends_on_host(pair) && !pair.after->imported) {
        series[without_size(pair.after->point)][pair.after->point.n] = std::log(pair.ratio->value);
      }
    }
    for (const auto& [key, by_size] : series) {
      for (auto next = std::next(by_size.begin()); next != by_size.end(); ++next) {
        steps_[key.kernel].push_back(std::abs(next->second - std::prev(next)->second));
      }
    }
    for (auto& [kernel, steps] : steps_) {
      std::ranges::sort(steps);
    }
  }

  double share(const std::string& kernel) const {
    constexpr size_t least_steps = 5;
    constexpr double unknown = 0.25;
    constexpr double least = 0.10;
    constexpr double most = 0.50;  // or a large change that varies with size would excuse itself
    const auto found = steps_.find(kernel);
    if (found == steps_.end() || found->second.size() < least_steps) {
      return unknown;
    }
    // For normal drift, the median step is about one standard deviation of a ratio.
    return std::clamp(std::expm1(3 * found->second[found->second.size() / 2]), least, most);
  }

 private:
  std::map<std::string, std::vector<double>> steps_;
};

Drift drift_of(const PointPair& pair, const HostDrift& host) {
  constexpr Drift on_device{0.01, 1e-6};
  constexpr double reading_a_clock_s = 50e-9;
  if (!depends_on_host(pair)) {
    return on_device;
  }
  const Case& point = pair.after->point;
  if (pair.after->imported) {
    return {host.share(point.kernel), 0};
  }
  return {host.share(point.kernel),
          point.memory == Memory::host ? reading_a_clock_s : on_device.seconds};
}

Verdict verdict_of(const PointPair& pair) {
  if (!pair.matched()) {
    return pair.after != nullptr ? Verdict::only_new : Verdict::only_old;
  }
  switch (pair.after->status) {
    case Status::wrong:
      return Verdict::wrong;
    case Status::failed:
      return Verdict::failed;
    case Status::skipped:
      return Verdict::skipped;
    case Status::ok:
      break;
  }
  if (!pair.ratio) {
    return pair.before->status == Status::ok ? Verdict::no_common_time : Verdict::now_right;
  }
  if (!pair.ratio->interval) {
    return Verdict::no_interval;
  }
  if (pair.ratio->interval->contains(1)) {
    return Verdict::within_noise;
  }
  return pair.ratio->value > 1 ? Verdict::slower : Verdict::faster;
}

}  // namespace

Comparison compare(const Run& before, const Run& after, Clock preferred) {
  Comparison comparison = match(before, after);
  for (PointPair& pair : comparison.pairs) {
    pair.ratio = bare_ratio(pair, preferred);
  }
  const HostDrift host(comparison.pairs);
  for (PointPair& pair : comparison.pairs) {
    if (pair.ratio) {
      const Clock clock = pair.ratio->clock;
      pair.ratio->interval = ratio_interval(*pair.before->timing(clock), *pair.after->timing(clock),
                                            drift_of(pair, host));
    }
    pair.verdict = verdict_of(pair);
  }
  std::ranges::move(method_differences(before, after, comparison.pairs),
                    std::back_inserter(comparison.warnings));
  return comparison;
}

}  // namespace wf
