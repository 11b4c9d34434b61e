#include "engine/analysis/tuning.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "engine/core/metrics.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// A variant goes on to a round if it is near the best so far, and among the `most` best.
struct Round {
  double point_s;
  double within;
  size_t most;
};

constexpr auto tuning_rounds =
    std::to_array<Round>({{0.01, INFINITY, SIZE_MAX}, {0.25, 1.25, 16}, {1, 1.05, 4}});

std::optional<double> right_time(const Measurement& m) {
  return m.status == Status::ok ? metric_of(m, Metric::time) : std::nullopt;
}

/// Of the variants that are right so far. So if all of one round fail, the next best get their
/// turn.
std::vector<Case> qualifiers(const std::map<Case, Measurement>& latest,
                             const std::vector<Case>& variants, const Round& round) {
  std::vector<const Measurement*> ranked;
  for (const Case& variant : variants) {
    if (const Measurement& m = latest.at(variant); right_time(m)) {
      ranked.push_back(&m);
    }
  }
  std::ranges::stable_sort(ranked, [](auto* a, auto* b) { return ranks_before(*a, *b); });
  std::vector<Case> cases;
  for (const Measurement* m : at_most(ranked, round.most)) {
    // The lower quartile, so that a few slow samples do not drop a good variant.
    const double seconds = m->timing(m->best_clock())->lower_quartile_s();
    if (m->round == ranked[0]->round && seconds <= round.within * *right_time(*ranked[0])) {
      cases.push_back(m->point);
    }
  }
  return cases;
}

}  // namespace

std::vector<Measurement> race_variants(const std::vector<Case>& variants,
                                       const std::vector<Case>& baselines,
                                       const MeasureCases& measure) {
  std::map<Case, Measurement> latest;
  std::vector<Case> cases = variants;
  for (size_t place = 0; !cases.empty();) {
    const bool is_last = place + 1 == tuning_rounds.size();
    if (is_last) {
      cases.insert(cases.end(), baselines.begin(), baselines.end());
    }
    std::vector<Measurement> points = measure(cases, {.point_s = tuning_rounds.at(place).point_s});
    bool has_winner = false;
    for (Measurement& m : points) {
      m.round = place + 1;
      has_winner = has_winner || (right_time(m) && std::ranges::count(baselines, m.point) == 0);
      latest[m.point] = m;
    }
    if (points.size() < cases.size() || (is_last && has_winner)) {
      break;
    }
    place += has_winner ? 1 : 0;
    cases = qualifiers(latest, variants, tuning_rounds.at(place));
  }
  std::vector<Measurement> points;
  points.reserve(latest.size());
  for (auto& [point, m] : latest) {
    points.push_back(std::move(m));
  }
  return points;
}

bool ranks_before(const Measurement& a, const Measurement& b) {
  const auto key = [](const Measurement& m) {
    const auto seconds = right_time(m);
    return std::tuple(!seconds, seconds ? ~m.round : 0, seconds.value_or(0));
  };
  return key(a) < key(b);
}

std::string describe_variant(const UserKernel& kernel, const Case& point) {
  std::string text = join(kernel.tuned, ", ", printable);
  append(text, ", ", point.block != 0 ? fmt::format("block {}", point.block) : "");
  return text;
}

}  // namespace wf
