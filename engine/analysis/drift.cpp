// A change to the code moves the ratios of neighbouring sizes together, and drift moves them apart.
// So the steps from one size's ratio to the next measure the drift of the two runs at hand. The
// constants here were fitted to repeated runs with benchmarks/gate.
#include "engine/analysis/drift.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/core/axes.hpp"

namespace wf {
namespace {

/// Standard deviations of a ratio.
struct DriftRule {
  double least;  // of the part that is a point's own
  double unknown;
  double most;    // or a large change that varies with size would excuse itself
  double shared;  // of the part that all sizes have, as a multiple of the point's own
  double least_shared;
};

/// In seconds, since what drifts on a GPU is the latency of a launch.
constexpr DriftRule device_drift{0.07e-6, 0.4e-6, 0.8e-6, 0.5, 0.03e-6};
constexpr double device_share = 0.003;
/// As a share of the time.
constexpr DriftRule host_drift{0.02, 0.04, 0.15, 1.0, 0.02};

constexpr double unseen_share = 0.03;
constexpr double unseen_most_s = 0.3e-6;

/// Whether the host's state enters the time: its clocks, its other work, the path to its memory.
/// A manual time is nearly always from CUDA events.
bool depends_on_host(const PointPair& pair) {
  const auto on_device_alone = [](const Measurement& m) {
    return m.imported ? m.imported->tool != Tool::table : !crosses_bus(m.point.memory);
  };
  return pair.ratio->clock == Clock::call || !on_device_alone(*pair.before) ||
         !on_device_alone(*pair.after);
}

double shorter_time_s(const PointPair& pair) {
  return std::min(pair.before->timing(pair.ratio->clock)->median_s(),
                  pair.after->timing(pair.ratio->clock)->median_s());
}

/// On the device it is in seconds, and a change by a constant time or a constant factor makes none.
double step_between(const PointPair& last, const PointPair& pair) {
  const double then = last.ratio->change->log_ratio;
  const double now = pair.ratio->change->log_ratio;
  if (depends_on_host(pair)) {
    return now - then;
  }
  return std::min(std::abs(now - then) * shorter_time_s(pair),
                  std::abs(now * shorter_time_s(pair) - then * shorter_time_s(last)));
}

/// The steps of each kernel, on the host or on the device.
using Steps = std::map<std::pair<std::string, bool>, std::vector<double>>;

Steps steps_of(std::span<const PointPair> pairs) {
  constexpr double latency_matters_s = 50e-6;
  Steps steps;
  for (const std::vector<size_t>& series : size_series(pairs)) {
    for (size_t i = 1; i < series.size(); ++i) {
      const PointPair& pair = pairs[series[i]];
      const PointPair& last = pairs[series[i - 1]];
      const bool host = depends_on_host(pair);
      if (host || shorter_time_s(pair) < latency_matters_s) {
        steps[{pair.after->point.kernel, host}].push_back(step_between(last, pair));
      }
    }
  }
  return steps;
}

double scatter_of(const std::vector<double>& steps, const DriftRule& rule) {
  constexpr size_t least_steps = 4;
  if (steps.size() < least_steps) {
    return rule.unknown;
  }
  // Not a median, since drift comes as a few large jumps. A step has the drift of two ratios.
  const double squares = std::inner_product(steps.begin(), steps.end(), steps.begin(), 0.0);
  return std::clamp(std::sqrt(squares / 2 / static_cast<double>(steps.size())), rule.least,
                    rule.most);
}

}  // namespace

std::vector<std::vector<size_t>> size_series(std::span<const PointPair> pairs) {
  std::map<std::pair<Case, Clock>, std::vector<size_t>> by_key;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (const auto& ratio = pairs[i].ratio; ratio && ratio->change) {
      by_key[{without_size(pairs[i].after->point), ratio->clock}].push_back(i);
    }
  }
  std::vector<std::vector<size_t>> all;
  all.reserve(by_key.size());
  for (auto& [key, series] : by_key) {
    std::ranges::sort(series, {}, [&](size_t i) { return pairs[i].after->point.size(); });
    all.push_back(std::move(series));
  }
  return all;
}

void add_drift(std::span<PointPair> pairs) {
  Steps steps = steps_of(pairs);
  for (PointPair& pair : pairs) {
    if (!pair.ratio || !pair.ratio->change) {
      continue;
    }
    Change& change = *pair.ratio->change;
    const bool host = depends_on_host(pair);
    const DriftRule& rule = host ? host_drift : device_drift;
    const double scale = host ? 1 : 1 / shorter_time_s(pair);
    const double scatter = scatter_of(steps[{pair.after->point.kernel, host}], rule);
    double shared = rule.least_shared;
    if (change.before.empty()) {
      // The scatter includes the sampling error.
      change.own_error = std::max(change.own_error, scatter * scale);
      shared = std::max(shared, rule.shared * scatter);
      // Without a baseline or processes, nothing shows whether this whole process was slow.
      const double unseen = host ? unseen_share : std::min(unseen_share / scale, unseen_most_s);
      shared = std::max(shared, pair.ratio->over_baseline ? 0 : unseen);
    }
    change.shared_error = std::hypot(shared * scale, host ? 0 : device_share);
  }
}

}  // namespace wf
