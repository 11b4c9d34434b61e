#include "engine/analysis/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "engine/analysis/drift.hpp"
#include "engine/core/axes.hpp"
#include "engine/core/axis_values.hpp"
#include "engine/core/metrics.hpp"
#include "engine/text/errors.hpp"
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

Comparison match(const Run& before, const Run& after, bool across_kernels) {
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
    const bool must_match = axis.defines_task && !(across_kernels && axis == kernel_axis());
    const auto old_value =
        unpaired.empty() || must_match ? std::nullopt : constant_value(before, axis);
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

/// For tables that give a rate and no time.
std::optional<TimeRatio> ratio_of_rates(const Measurement& before, const Measurement& after) {
  const auto old_rate = metric_of(before, Metric::bandwidth);
  const auto new_rate = metric_of(after, Metric::bandwidth);
  if (!old_rate || !new_rate || metric_of(before, Metric::time) || metric_of(after, Metric::time)) {
    return std::nullopt;
  }
  return TimeRatio{*old_rate / *new_rate};
}

std::optional<TimeRatio> sampled_ratio(const PointPair& pair, Clock preferred) {
  if (!pair.matched()) {
    return std::nullopt;
  }
  const auto gain = speedup(*pair.before, *pair.after, preferred);
  if (!gain || !std::isfinite(gain->ratio) || gain->ratio <= 0) {
    return ratio_of_rates(*pair.before, *pair.after);
  }
  auto change = sampled_change(*pair.before->timing(gain->clock), *pair.after->timing(gain->clock));
  const double value = change && !change->before.empty() ? change->ratio() : gain->ratio;
  return TimeRatio{value, gain->clock, std::nullopt, std::move(change)};
}

/// What two kernels' points have in common if they were sampled in turns.
std::pair<Case, Clock> turn_of(const PointPair& pair) {
  const Case& point = pair.after->point;
  Case key{point.input(), {}};
  key.cache = point.cache;
  key.imported = point.imported;
  return {key, pair.ratio->clock};
}

void divide_by_baseline(Comparison& comparison) {
  std::map<std::pair<Case, Clock>, const TimeRatio*> baselines;
  for (const PointPair& pair : comparison.pairs) {
    if (pair.ratio && pair.after->point.kernel == comparison.baseline) {
      baselines.try_emplace(turn_of(pair), &*pair.ratio);
    }
  }
  size_t divided = 0;
  size_t others = 0;
  for (PointPair& pair : comparison.pairs) {
    if (!pair.ratio || pair.after->point.kernel == comparison.baseline) {
      continue;
    }
    ++others;
    if (const auto found = baselines.find(turn_of(pair)); found != baselines.end()) {
      ++divided;
      TimeRatio& ratio = *pair.ratio;
      const TimeRatio& base = *found->second;
      ratio.value /= base.value;
      ratio.over_baseline = true;
      ratio.change =
          ratio.change && base.change
              ? std::optional(weighted_sum(std::array{WeightedChange{1, &*ratio.change},
                                                      WeightedChange{-1, &*base.change}}))
              : std::nullopt;
    }
  }
  if (divided == 0) {
    throw InputError(fmt::format("the baseline {} is not beside another kernel in both runs",
                                 quote(comparison.baseline)));
  }
  comparison.warnings.push_back(
      fmt::format("{} of the other kernels' {} are divided by the ratio of {} on the same input",
                  divided, counted(others, "ratio"), quote(comparison.baseline)));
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

Comparison judged(Comparison comparison, const Run& before, const Run& after, Clock preferred,
                  const std::string& baseline) {
  // A comparison has many points, and at 95% one in twenty would be flagged by chance.
  constexpr double confidence = 0.99;
  for (PointPair& pair : comparison.pairs) {
    pair.ratio = sampled_ratio(pair, preferred);
  }
  comparison.baseline = baseline;
  if (!baseline.empty()) {
    divide_by_baseline(comparison);
  }
  add_drift(comparison.pairs);
  for (PointPair& pair : comparison.pairs) {
    if (pair.ratio && pair.ratio->change) {
      pair.ratio->interval = pair.ratio->change->interval(confidence);
    }
    pair.verdict = verdict_of(pair);
  }
  std::ranges::move(method_differences(before, after, comparison.pairs),
                    std::back_inserter(comparison.warnings));
  return comparison;
}

}  // namespace

Comparison compare(const Run& before, const Run& after, Clock preferred,
                   const std::string& baseline) {
  return judged(match(before, after, false), before, after, preferred, baseline);
}

Run only_kernel(const Run& run, std::string_view kernel) {
  Run part = run;
  std::erase_if(part.points, [&](const Measurement& m) { return m.point.kernel != kernel; });
  if (part.points.empty()) {
    throw InputError(
        fmt::format("the run has no kernel {}; choose from {}", quote(kernel),
                    join(AxisValues(all_points(run)).values(kernel_axis()), ", ", printable)));
  }
  return part;
}

Comparison compare_kernels(const Run& before, const Run& after, Clock preferred) {
  return judged(match(before, after, true), before, after, preferred, {});
}

}  // namespace wf
