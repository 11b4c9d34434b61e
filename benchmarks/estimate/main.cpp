// Fits the estimate's constants to the recorded runs of the kernels in split.hpp, and prints them.
// Then prints the error of the constants that the program has. Exits with 1 if a goal is missed.
//   --points       also prints every point
//   --fitted-only  leaves the held-out kernels unseen
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "benchmarks/estimate/split.hpp"
#include "engine/core/axes.hpp"
#include "engine/core/counters.hpp"
#include "engine/estimate/model.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/system/stopwatch.hpp"
#include "engine/text/text.hpp"

namespace {

using namespace wf;

struct Recorded {
  Case point;
  const Workload* workload = nullptr;
  double seconds = 0;
  std::optional<LimitedBy> limit;  // by its counters
};

using Constants = std::array<double, sizeof(FittedConstants) / sizeof(double)>;

/// Round figures for Hopper, in the order of FittedConstants. The search starts from these.
constexpr Constants first_guess = {3, 2, 0.6, 0.9, 15, 0.75, 1.75, 0.3, 1,
                                   1, 1, 1,   25,  35, 250,  700,  30,  4};

bool is_fitted(const Case& point) {
  return std::ranges::count(fitted_kernels, point.kernel) > 0;
}

/// The rows of the table that it counts in.
std::array<std::string, 3> groups_of(const Case& point) {
  const std::string side = is_fitted(point) ? "fitted" : "held out";
  return {side, side + (point.is_whole() ? ": all whole arrays" : ": all with a shape"),
          side + ": " + point.kernel};
}

double ratio(const Recorded& recorded, const GpuModel& gpu) {
  return predict(*recorded.workload, recorded.point, gpu).seconds / recorded.seconds;
}

/// Every timed case of a lesson from 2^12 to 2^26 elements. One that is in several experiments
/// counts once, with its median.
std::map<Case, Recorded> recorded_cases(std::string_view gpu) {
  std::map<Case, std::vector<double>> times;
  std::map<Case, Recorded> cases;
  for (const RecordedRun& run : recordings()) {
    for (const Measurement& m :
         run.gpu == gpu ? open_recorded(run.name()).points : std::vector<Measurement>()) {
      if (m.status == Status::ok && m.device_time && m.point.size() >= 1 << 12 &&
          m.point.size() <= 1 << 26 && kernel_named(m.point.kernel).provider == Provider::lesson) {
        times[m.point].push_back(m.device_time->median_s());
        if (const auto limit = limited_by(m)) {
          cases[m.point].limit = limit;
        }
      }
    }
  }
  for (auto& [point, seconds] : times) {
    std::ranges::sort(seconds);
    cases[point].point = point;
    cases[point].seconds = (seconds[seconds.size() / 2] + seconds[(seconds.size() - 1) / 2]) / 2;
  }
  return cases;
}

/// Least squares of the logarithm of the ratio, with equal weight for each kernel. A slight pull
/// towards the first guess settles the constants that the data leave open.
Constants fit(const std::vector<Recorded>& points, GpuModel gpu) {
  std::map<std::string, double> counts;
  for (const Recorded& each : points) {
    ++counts[each.point.kernel];
  }
  const auto loss = [&](const Constants& constants) {
    gpu.fitted = std::bit_cast<FittedConstants>(constants);
    double sum = 0;
    for (const Recorded& each : points) {
      sum += std::pow(std::log(ratio(each, gpu)), 2) / counts[each.point.kernel];
    }
    for (size_t i = 0; i < constants.size(); ++i) {
      sum += 0.005 * std::pow(std::log(constants[i] / first_guess[i]), 2);
    }
    return gpu.fitted.dram_share <= 1 ? sum : INFINITY;
  };
  Constants best = first_guess;
  double least = loss(best);
  for (double step = 0.2; step > 0.002;) {
    const double before = least;
    for (size_t i = 0; i < 2 * best.size(); ++i) {
      Constants tried = best;
      tried[i / 2] *= std::exp(i % 2 == 0 ? step : -step);
      if (const double found = loss(tried); found < least) {
        best = tried;
        least = found;
      }
    }
    step /= least < before ? 1 : 2;
  }
  return best;
}

/// True if the points meet the goal.
bool print_errors(std::string_view name, const std::vector<Recorded>& points, const GpuModel& gpu) {
  std::vector<double> ratios(points.size());
  std::ranges::transform(points, ratios.begin(),
                         [&](const auto& each) { return ratio(each, gpu); });
  const auto error = [](double ratio) { return std::abs(ratio - 1); };
  std::ranges::sort(ratios, {}, error);
  const auto close = std::ranges::count_if(ratios, [&](double r) { return error(r) <= 0.25; });
  const auto far = std::ranges::count_if(ratios, [](double r) { return r < 0.5 || r > 2; });
  const auto counted =
      std::ranges::count_if(points, [](const auto& each) { return each.limit.has_value(); });
  const auto agreeing = std::ranges::count_if(points, [&](const Recorded& each) {
    return each.limit == predict(*each.workload, each.point, gpu).limited_by;
  });
  fmt::print("| {} | {} | {} | {:.0f}% | {:.0f}% | {} | {:.2f} to {:.2f} | {} of {} |\n", gpu.id,
             name, ratios.size(), 100 * error(ratios[ratios.size() / 2]),
             100.0 * static_cast<double>(close) / static_cast<double>(ratios.size()), far,
             std::ranges::min(ratios), std::ranges::max(ratios), agreeing, counted);
  return 5 * close >= 4 * std::ssize(ratios) && far == 0;
}

void print_point(const Recorded& each, const GpuModel& gpu) {
  const Estimate estimate = predict(*each.workload, each.point, gpu);
  const std::string axes =
      join(built_in_axes(), " ", [&](const Axis& axis) { return axis.text(each.point); });
  fmt::print("{} {}: {:.1f} µs, ratio {:.2f}, {}, by the counters {}\n", gpu.id, axes,
             each.seconds * 1e6, estimate.seconds / each.seconds, id_of(estimate.limited_by),
             each.limit ? id_of(*each.limit) : "unknown");
}

}  // namespace

int main(int argc, char** argv) {
  const auto has = [&](std::string_view flag) {
    return std::count(argv + 1, argv + argc, flag) > 0;
  };
  std::map<Case, Workload> workloads;
  double slowest_s = 0;
  bool met = true;
  for (const GpuModel& gpu : gpu_models()) {
    std::map<std::string, std::vector<Recorded>> groups;
    for (auto [point, recorded] : recorded_cases(gpu.id)) {
      if (!is_fitted(point) && has("--fitted-only")) {
        continue;
      }
      if (!workloads.contains(point)) {
        const Stopwatch watch;
        workloads[point] = workload_of(lesson_launchable(kernel_named(point.kernel), point), point);
        slowest_s = std::max(slowest_s, watch.seconds());
      }
      recorded.workload = &workloads[point];
      for (const std::string& group : groups_of(point)) {
        groups[group].push_back(recorded);
      }
      if (has("--points")) {
        print_point(recorded, gpu);
      }
    }
    fmt::print("{}: {{{}}}\n", gpu.id, join(fit(groups["fitted"], gpu), ", ", [](double constant) {
                 return fmt::format("{:.3g}", constant);
               }));
    fmt::print(
        "| GPU | kernels | cases | median error | within 25% | beyond 2x | ratio | same limit |\n");
    for (const auto& [name, points] : groups) {
      met = (print_errors(name, points, gpu) || name != "held out") && met;
    }
  }
  fmt::print("The slowest case took {:.2f} s.\n", slowest_s);
  return met && slowest_s < 5 ? 0 : 1;
}
