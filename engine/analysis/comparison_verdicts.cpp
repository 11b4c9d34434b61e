// What follows from a comparison: its words and its doubts.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/analysis/comparison.hpp"
#include "engine/text/text.hpp"

namespace wf {

std::string status_with_note(const Measurement& m) {
  std::string text(id_of(m.status));
  append(text, ": ", m.note);
  return text;
}

bool was_contended(const PointPair& pair, const Measurement* side) {
  const auto& timing = side->timing(pair.ratio->clock);
  return timing && timing->contended();
}

std::string doubt_about(const PointPair& pair) {
  constexpr double worth_knowing = 1.05;
  if (!pair.ratio) {
    return {};
  }
  const TimeRatio& ratio = *pair.ratio;
  if (was_contended(pair, pair.before) || was_contended(pair, pair.after)) {
    return "the machine was busy with other work";
  }
  if (const auto& timing = pair.after->timing(ratio.clock);
      timing && timing->throttled_count().value_or(0) > 0) {
    return "the GPU was throttled";
  }
  if (!ratio.interval) {
    return "a run gives no spread for this time";
  }
  const double change = std::abs(std::log(ratio.value));
  if (pair.verdict == Verdict::within_noise) {
    return change > std::log(worth_knowing) ? "the noise may hide a change" : "";
  }
  const double nearer_end = ratio.value > 1 ? ratio.interval->low : ratio.interval->high;
  return std::abs(std::log(nearer_end)) < change / 5 ? "only just beyond the noise" : "";
}

std::string remark_on(const PointPair& pair) {
  if (pair.ratio) {
    std::string remark = doubt_about(pair);
    remark.insert(0, remark.empty() ? "" : "doubtful: ");
    append(remark, "; ", pair.after->note);
    return remark;
  }
  std::string text;
  for (const auto& [side, m] : {std::pair{"old ", pair.before}, {"new ", pair.after}}) {
    append(text, "; ", m != nullptr && m->status != Status::ok ? side + status_with_note(*m) : "");
  }
  return text;
}

std::string describe_interval(const PointPair& pair) {
  const Interval* interval = pair.interval();
  return interval != nullptr ? fmt::format("{:.3f} to {:.3f}", interval->low, interval->high) : "";
}

std::string describe_ratio(const PointPair& pair) {
  const std::string value = pair.ratio ? fmt::format("{:.3f}", pair.ratio->value) : "";
  return pair.interval() != nullptr ? value + " (" + describe_interval(pair) + ")" : value;
}

std::string count_verdicts(std::span<const Verdict> verdicts) {
  return join(every<Verdict>(), ", ", [&](Verdict verdict) {
    const auto count = std::ranges::count(verdicts, verdict);
    return count > 0 ? fmt::format("{} {}", count, id_of(verdict)) : "";
  });
}

std::string count_verdicts(const Comparison& comparison) {
  std::vector<Verdict> verdicts(comparison.pairs.size());
  std::ranges::transform(comparison.pairs, verdicts.begin(), &PointPair::verdict);
  return count_verdicts(verdicts);
}

}  // namespace wf
