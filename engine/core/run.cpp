#include "engine/core/run.hpp"

#include <ctime>
#include <map>
#include <ranges>

#include <fmt/core.h>

#include "engine/text/text.hpp"

namespace wf {
namespace {

std::string now_in_utc() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  gmtime_r(&now, &utc);
  return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}Z", utc.tm_year + 1900, utc.tm_mon + 1,
                     utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec);
}

InputSpec on_host(InputSpec input) {
  input.memory = Memory::host;
  return input;
}

}  // namespace

Run begin_run(const EngineInfo& engine, uint64_t device, std::vector<Sweep> sweeps,
              SamplingLimits sampling) {
  return {.date = now_in_utc(),
          .platform = engine.platform,
          .gpu = engine.gpu(device),
          .sweeps = std::move(sweeps),
          .sampling = sampling,
          .complete = false};
}

std::string hardware_name(const Run& run) {
  constexpr std::string_view maker = "NVIDIA ";
  if (!run.gpu) {
    return run.platform.cpu;
  }
  return run.gpu->name.substr(run.gpu->name.starts_with(maker) ? maker.size() : 0);
}

std::string describe_origin(const Run& run) {
  std::string text =
      std::array{"Measured", "Recorded", "Imported", "Simulated"}[size_t(run.origin)];
  const std::string day = run.date.substr(0, run.date.find('T'));
  if (!run.imported_from.empty()) {
    text += " from " + run.imported_from;
    text += day.empty() && hardware_name(run).empty() ? "" : ", measured";
  }
  append(text, " ", day);
  append(text, " on ", hardware_name(run));
  return text;
}

std::string describe_versions(const Platform& platform) {
  std::string text;
  for (const auto& [name, version] : {std::pair{"CUDA ", &platform.toolkit},
                                      {"CUB ", &platform.cub},
                                      {"driver ", &platform.driver},
                                      {"Warpfold ", &platform.program}}) {
    append(text, ", ", version->empty() ? "" : name + *version);
  }
  return text;
}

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
      Case key = m.point;
      key.n = 0;
      series[key][m.point.n] = &m;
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

}  // namespace wf
