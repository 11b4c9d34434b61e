// How often `compare --fail-slower 5` errs. It takes many runs of the same code, draws an old and a
// new run from their processes, and puts those through the gate: as they are, and with the new
// run's times stretched by a known slowdown.
//
//   gate_benchmark RUN... [--baseline KERNEL]
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include <fmt/core.h>

#include "engine/analysis/gate.hpp"
#include "engine/core/pooling.hpp"
#include "engine/import/open.hpp"

namespace wf {
namespace {

struct Slowdown {
  const char* name;
  double factor;
  size_t first_size;  // counted from the smallest
  size_t sizes;
};

constexpr auto slowdowns = std::to_array<Slowdown>({{"none", 1, 0, 0},
                                                    {"8.5% at 5 small sizes", 1.085, 0, 5},
                                                    {"10% at every size", 1.1, 0, 99},
                                                    {"20% at every size", 1.2, 0, 99},
                                                    {"20% at one size", 1.2, 3, 1}});

/// The whole run's share of contended samples is all that is known of one process.
Measurement process_of(Measurement point, size_t process) {
  std::optional<Timing>& timing = point.device_time ? point.device_time : point.call_time;
  const Timing part = timing->by_process().at(process);
  SampleInfo info = part.info();
  info.contended =
      timing->info().contended * part.samples_ns().size() / timing->samples_ns().size();
  timing = Timing(part.samples_ns(), {}, info);
  if (point.device_time) {
    point.call_time.reset();
  }
  return point;
}

/// A run for each process of the files.
std::vector<Run> single_runs(const std::vector<std::string>& paths) {
  std::vector<Run> singles;
  for (const std::string& path : paths) {
    Run whole = open_run(path);
    std::erase_if(whole.points, [](const Measurement& m) { return m.status != Status::ok; });
    const Measurement& first = whole.points.at(0);
    for (size_t i = 0; i < first.timing(first.best_clock())->by_process().size(); ++i) {
      Run& single = singles.emplace_back();
      for (const Measurement& point : whole.points) {
        single.points.push_back(process_of(point, i));
      }
    }
  }
  return singles;
}

Run pooled_run(const std::vector<Run>& singles, std::span<const size_t> chosen) {
  Run run = singles[chosen[0]];
  for (const size_t i : chosen.subspan(1)) {
    for (size_t p = 0; p < run.points.size(); ++p) {
      run.points[p] = pooled(run.points[p], singles[i].points.at(p));
    }
  }
  return run;
}

/// Only the run's first kernel is slowed.
Run slowed(Run run, const Slowdown& slowdown) {
  const std::string kernel = run.points[0].point.kernel;
  size_t place = 0;
  for (Measurement& m : run.points) {
    if (m.point.kernel != kernel || place++ - slowdown.first_size >= slowdown.sizes) {
      continue;
    }
    std::optional<Timing>& timing = m.device_time ? m.device_time : m.call_time;
    std::vector<int64_t> samples = timing->samples_ns();
    for (int64_t& sample : samples) {
      sample = std::llround(static_cast<double>(sample) * slowdown.factor);
    }
    timing = Timing(samples, {}, timing->info());
  }
  return run;
}

void print_rates(const std::vector<Run>& singles, size_t processes, const std::string& baseline) {
  constexpr int draws = 200;
  std::vector<size_t> order(singles.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 bits(processes);
  std::array<std::array<int, 3>, slowdowns.size()> counts{};
  for (int draw = 0; draw < draws; ++draw) {
    std::ranges::shuffle(order, bits);
    const Run before = pooled_run(singles, std::span(order).first(processes));
    const Run same = pooled_run(singles, std::span(order).last(processes));
    for (size_t i = 0; i < slowdowns.size(); ++i) {
      const Run after = slowed(same, slowdowns[i]);
      const GateResult gate = apply_gate(compare(before, after, Clock::device, baseline), 5);
      ++counts[i].at(rank_of(gate.outcome()));
    }
  }
  for (size_t i = 0; i < slowdowns.size(); ++i) {
    const auto percent = [&](GateOutcome outcome) {
      return 100.0 * counts[i][rank_of(outcome)] / draws;
    };
    fmt::print("{:9}  {:22}  {:5.1f}%  {:5.1f}%  {:11.1f}%\n", processes, slowdowns[i].name,
               percent(GateOutcome::pass), percent(GateOutcome::fail),
               percent(GateOutcome::inconclusive));
  }
}

}  // namespace
}  // namespace wf

int main(int argc, char** argv) {
  std::vector<std::string> paths(argv + 1, argv + argc);
  std::string baseline;
  if (paths.size() > 2 && paths[paths.size() - 2] == "--baseline") {
    baseline = paths.back();
    paths.resize(paths.size() - 2);
  }
  try {
    const std::vector<wf::Run> singles = wf::single_runs(paths);
    if (singles.size() < 2) {
      throw std::runtime_error("give several runs of the same code, or one with --processes 30");
    }
    fmt::print("processes  slowdown                  pass    fail  inconclusive\n");
    for (const size_t processes : {1, 5, 10}) {
      if (2 * processes <= singles.size()) {
        wf::print_rates(singles, processes, baseline);
      }
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "gate_benchmark: {}\n", error.what());
    return 2;
  }
}
