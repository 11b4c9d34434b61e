#include "engine/analysis/findings.hpp"

#include <cmath>
#include <functional>
#include <map>
#include <ranges>

#include <fmt/core.h>

#include "engine/core/axes.hpp"
#include "engine/formats/table.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// One row of `versus`: some points of Warpfold's kernels, and the baseline of each.
struct Match {
  std::string job;
  std::string kernel;
  std::string baseline;
  std::function<bool(const Case&)> counts;
  Clock clock = Clock::device;
};

bool is_plain(const Case& c) {
  return c.pattern == Pattern::uniform && c.offset == 0 && c.memory == Memory::device;
}

bool is_f32_sum(const Case& c) {
  return c.op == Op::sum && c.type == Type::f32;
}

auto plain(Op op, Type type, uint64_t from = 0, uint64_t to = max_count) {
  return [=](const Case& c) {
    return is_plain(c) && c.op == op && c.type == type && c.n >= from && c.n <= to;
  };
}

std::vector<Match> matches() {
  constexpr uint64_t large = 1 << 28;
  const auto any = [](const Case&) { return true; };
  std::vector<Match> list = {
      {"f32 sum", "tuned", "cub", plain(Op::sum, Type::f32)},
      {"f32 sum from 2^28", "tuned", "cub", plain(Op::sum, Type::f32, large)},
      {"f32 sum", "tuned", "cub-atomic", plain(Op::sum, Type::f32)},
      {"f32 sum, one element off alignment", "tuned", "tuned",
       [](auto& c) { return c.offset == 1; }},
      {"f32 sum, call time at 2^10", "tuned", "thrust", any, Clock::call},
      {"histogram, uniform bytes", "tuned", "cub", plain(Op::histogram, Type::u8)},
      {"histogram, equal bytes", "tuned", "cub",
       [](auto& c) { return c.op == Op::histogram && c.pattern == Pattern::ones; }},
      {"f32 sum from 2^28, every pattern", "exact", "cub",
       [](auto& c) { return is_f32_sum(c) && c.n >= large; }},
      {"f32 sum", "exact", "cub-reproducible", plain(Op::sum, Type::f32)},
      {"pageable f32 sum, call time", "streamed", "cub", any, Clock::call},
      {"pageable f32 sum, call time", "streamed", "cpu-parallel", any, Clock::call}};
  for (const Op op : every<Op>()) {
    for (const Type type : every<Type>()) {
      if (is_fold(op) && (op != Op::sum || type != Type::f32)) {
        list.push_back(
            {fmt::format("{} {}", id_of(type), id_of(op)), "tuned", "cub", plain(op, type)});
      }
    }
  }
  return list;
}

Case baseline_of(Case point, const std::string& baseline) {
  point.offset =
      baseline == point.kernel ? 0 : point.offset;  // a kernel's own baseline is its aligned self
  point.memory = baseline.starts_with("cpu-") ? Memory::host : point.memory;
  point.kernel = baseline;
  return point;
}

std::string versus(const Run& run) {
  std::map<Case, const Measurement*> by_case;
  for (const Measurement& measurement : run.points) {
    by_case[measurement.point] = &measurement;
  }
  Table table{{"job", "ours", "peer", "points", "mean", "least", "at", "most"}, {}};
  for (const Match& match : matches()) {
    std::multimap<double, uint64_t> size_by_ratio;
    double log_sum = 0;
    for (const auto& [point, ours] : by_case) {
      const auto baseline = point.kernel == match.kernel && match.counts(point)
                                ? by_case.find(baseline_of(point, match.baseline))
                                : by_case.end();
      const auto found =
          baseline == by_case.end() ? std::nullopt : speedup(*ours, *baseline->second, match.clock);
      if (found && found->clock == match.clock) {
        size_by_ratio.emplace(found->ratio, point.n);
        log_sum += std::log(found->ratio);
      }
    }
    if (!size_by_ratio.empty()) {
      const auto ratio = [](double value) { return fmt::format("{:.3f}", value); };
      table.rows.push_back({match.job, match.kernel, match.baseline, size_by_ratio.size(),
                            ratio(std::exp(log_sum / static_cast<double>(size_by_ratio.size()))),
                            ratio(size_by_ratio.begin()->first),
                            format_count(size_by_ratio.begin()->second),
                            ratio(size_by_ratio.rbegin()->first)});
    }
  }
  return table.rows.empty() ? ""
                            : "Each figure is the time of 'peer' divided by that of 'ours'. The "
                              "mean is geometric.\n\n" +
                                  render(table, Format::table);
}

std::string where_the_gpu_wins(const Run& run) {
  Table table{{"op", "kernel", "memory", "against", "wins from", "speed-up", "at"}, {}};
  for (const Crossover& found : crossovers(run)) {
    table.rows.push_back({std::string(id_of(found.gpu.op)), found.gpu.kernel,
                          std::string(id_of(found.gpu.memory)), found.cpu_kernel,
                          found.from_n ? format_count(*found.from_n) : "never",
                          format_figure(found.speedup), format_count(found.gpu.n)});
  }
  return table.rows.empty()
             ? ""
             : "The GPU against the CPU, by call times.\n\n" + render(table, Format::table);
}

InputSpec on_host(InputSpec input) {
  input.memory = Memory::host;
  return input;
}

}  // namespace

std::vector<Crossover> crossovers(const Run& run) {
  const auto usable = [](const Measurement& m) {
    return m.status == Status::ok && m.call_time && !m.imported;
  };
  std::map<InputSpec, const Measurement*> fastest_cpu;
  for (const Measurement& m : run.points) {
    if (usable(m) && m.point.memory == Memory::host) {
      const Measurement*& best = fastest_cpu.try_emplace(m.point.input(), &m).first->second;
      best = m.call_time->median_s() < best->call_time->median_s() ? &m : best;
    }
  }
  std::map<Case, std::map<uint64_t, const Measurement*>> series;
  for (const Measurement& m : run.points) {
    if (usable(m) && m.point.memory != Memory::host && fastest_cpu.contains(on_host(m.point))) {
      series[without_size(m.point)][m.point.n] = &m;
    }
  }

  std::vector<Crossover> found;
  for (const auto& [key, by_size] : series) {
    const Measurement& largest = *by_size.rbegin()->second;
    const Measurement& baseline = *fastest_cpu.at(on_host(largest.point));
    Crossover& crossover = found.emplace_back(
        Crossover{largest.point, baseline.point.kernel, {}, speedup(largest, baseline)->ratio});
    for (const auto& [n, gpu] : std::views::reverse(by_size)) {
      if (speedup(*gpu, *fastest_cpu.at(on_host(gpu->point)))->ratio <= 1) {
        break;
      }
      crossover.from_n = n;
    }
  }
  return found;
}

std::string findings_of(const Run& run) {
  if (run.preset == "versus") {
    return versus(run);
  }
  return run.preset == "memory" ? where_the_gpu_wins(run) : "";
}

}  // namespace wf
