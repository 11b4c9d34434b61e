#include "engine/analysis/gate.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/analysis/drift.hpp"
#include "engine/core/axes.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// Why the point fails any gate, whatever its limit.
std::string breakage_of(const PointPair& pair) {
  const Measurement* after = pair.after;
  if (after != nullptr && is_fault(after->status)) {
    return status_with_note(*after);
  }
  if (pair.ratio || pair.before == nullptr || pair.before->status != Status::ok) {
    return {};
  }
  if (after == nullptr) {
    return "missing from the new run";
  }
  return after->status == Status::ok ? "the runs have no time by the same clock"
                                     : "was measured, and is now " + status_with_note(*after);
}

/// What to do about the open points of one series.
std::string advice_for(std::span<const PointPair* const> open) {
  const PointPair& first = *open.front();
  const auto any_contended = [&](const Measurement* PointPair::* side) {
    return std::ranges::any_of(open,
                               [&](const PointPair* p) { return was_contended(*p, p->*side); });
  };
  const bool old_busy = any_contended(&PointPair::before);
  const bool new_busy = any_contended(&PointPair::after);
  if (old_busy || new_busy) {
    return fmt::format("the machine was busy in {}; measure again when it is idle",
                       old_busy && new_busy ? "both runs"
                       : old_busy           ? "the old run"
                                            : "the new run");
  }
  if (first.after->imported) {
    return "measure both versions again with more repetitions, on an idle machine";
  }
  const Change& change = *first.ratio->change;
  return fmt::format("measure both versions again with --processes {}",
                     std::max<size_t>(5, 3 * std::min(change.before.size(), change.after.size())));
}

class Gate {
 public:
  Gate(const Comparison& comparison, double percent)
      : pairs_(comparison.pairs),
        baseline_(comparison.baseline),
        limit_(1 + percent / 100),
        half_limit_(1 + percent / 200),
        twice_limit_(limit_ + std::max(percent, least_margin_percent) / 100),
        failed_(pairs_.size()) {
    const auto ratios =
        std::ranges::count_if(pairs_, [](const PointPair& pair) { return pair.ratio.has_value(); });
    if (ratios == 0) {
      result_.failures.emplace_back("no point could be compared");
    }
    // Each point is a chance of a false alarm, and so is its mean with its neighbours.
    sure_to_fail_ = 1 - false_alarms / static_cast<double>(std::max<ptrdiff_t>(ratios, 1));
  }

  GateResult judge() {
    for (size_t i = 0; i < pairs_.size(); ++i) {
      judge_point(i);
    }
    for (const std::vector<size_t>& series : size_series(pairs_)) {
      if (is_gated(pairs_[series[0]])) {
        fail_stretches(series);
        list_open_points(series);
      }
    }
    return std::move(result_);
  }

 private:
  static constexpr double false_alarms = 0.01;  // of a whole run
  static constexpr double sure_to_pass = 0.9;   // on both sides, so 95% on the one that matters
  static constexpr double least_margin_percent = 5;  // or a limit of 0 could never be passed
  static constexpr std::array<size_t, 3> widths = {9, 5, 3};

  using Stretch = std::span<const size_t>;

  bool is_gated(const PointPair& pair) const { return pair.after->point.kernel != baseline_; }

  /// Other work only ever slows a run, so it can fake a slowdown in the new run and hide one in
  /// the old.
  bool any_contended(Stretch stretch, const Measurement* PointPair::* side) const {
    return std::ranges::any_of(stretch,
                               [&](size_t i) { return was_contended(pairs_[i], pairs_[i].*side); });
  }

  Change mean_of(Stretch stretch) const {
    std::vector<WeightedChange> terms;
    for (const size_t i : stretch) {
      terms.push_back({1 / static_cast<double>(stretch.size()), &*pairs_[i].ratio->change});
    }
    return weighted_sum(terms);
  }

  bool fails(Stretch stretch) const {
    const Change mean = mean_of(stretch);
    return mean.ratio() > limit_ && mean.interval(sure_to_fail_).low > half_limit_ &&
           !any_contended(stretch, &PointPair::after);
  }

  bool passes(Stretch stretch) const {
    const Change mean = mean_of(stretch);
    return mean.ratio() <= limit_ && mean.interval(sure_to_pass).high <= twice_limit_ &&
           !any_contended(stretch, &PointPair::before);
  }

  void judge_point(size_t i) {
    const PointPair& pair = pairs_[i];
    std::string failure = breakage_of(pair);
    if (pair.ratio && is_gated(pair) &&
        (pair.ratio->change ? fails({&i, 1}) : pair.ratio->value > limit_)) {
      failure = fmt::format("takes {} times as long", describe_ratio(pair));
    }
    if (!failure.empty()) {
      failed_[i] = true;
      result_.failures.push_back(describe(pair.either().point) + ": " + failure);
    }
  }

  std::string named(Stretch places) const {
    const Case& point = pairs_[places.front()].after->point;
    const std::string sizes = join(places.subspan(1), ", ", [&](size_t i) {
      return format_count(pairs_[i].after->point.size());
    });
    return describe(point) + (sizes.empty() ? "" : ", and at " + sizes);
  }

  void fail_stretches(Stretch series) {
    for (const size_t width : widths) {
      for (size_t first = 0; first + width <= series.size(); ++first) {
        const Stretch stretch = series.subspan(first, width);
        if (std::ranges::any_of(stretch, [&](size_t i) { return failed_[i]; }) || !fails(stretch)) {
          continue;
        }
        const Change mean = mean_of(stretch);
        const Interval interval = mean.interval(0.99);
        result_.failures.push_back(
            fmt::format("{}: takes {:.3f} ({:.3f} to {:.3f}) times as long on average",
                        named(stretch), mean.ratio(), interval.low, interval.high));
        for (const size_t i : stretch) {
          failed_[i] = true;
        }
      }
    }
  }

  /// Its neighbours can speak for a point that shows no clear slowdown of its own.
  bool is_cleared(Stretch series, size_t place) const {
    const Change& own = *pairs_[series[place]].ratio->change;
    const bool may_lean =
        own.ratio() <= twice_limit_ && own.interval(sure_to_pass).low <= half_limit_;
    return passes(series.subspan(place, 1)) ||
           (may_lean && std::ranges::any_of(std::array<size_t, 2>{3, 5}, [&](size_t width) {
              const size_t first = place - std::min(place, width / 2);
              return width <= series.size() &&
                     passes(series.subspan(std::min(first, series.size() - width), width));
            }));
  }

  void list_open_points(Stretch series) {
    std::vector<size_t> places;
    std::vector<const PointPair*> open;
    for (size_t place = 0; place < series.size(); ++place) {
      const size_t i = series[place];
      if (!failed_[i] && !is_cleared(series, place)) {
        places.push_back(i);
        open.push_back(&pairs_[i]);
        result_.unproven += pairs_[i].ratio->value > limit_ ? 1 : 0;
      }
    }
    if (!open.empty()) {
      result_.measure_again.push_back(named(places) + ": " + advice_for(open));
    }
  }

  std::span<const PointPair> pairs_;
  const std::string& baseline_;
  double limit_;
  double half_limit_;
  double twice_limit_;
  double sure_to_fail_ = 0;
  std::vector<bool> failed_;
  GateResult result_;
};

}  // namespace

GateOutcome GateResult::outcome() const {
  if (!failures.empty()) {
    return GateOutcome::fail;
  }
  return measure_again.empty() ? GateOutcome::pass : GateOutcome::inconclusive;
}

GateResult apply_gate(const Comparison& comparison, double percent) {
  return Gate(comparison, percent).judge();
}

}  // namespace wf
