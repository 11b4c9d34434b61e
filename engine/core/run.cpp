#include "engine/core/run.hpp"

#include <ctime>
#include <set>

#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {

Run begin_run(const EngineInfo& engine, uint64_t device, std::vector<Sweep> sweeps,
              SamplingLimits sampling) {
  return {.date = format_utc(std::time(nullptr)),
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

std::string hardware_name(const Run& run, const Case& point) {
  const bool named = point.imported && !point.imported->device_name.empty();
  return named ? point.imported->device_name : hardware_name(run);
}

std::string describe_origin(const Run& run) {
  std::string text = capitalised(id_of(run.origin));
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

std::string python_versions(const Run& run) {
  std::set<std::string_view> lists;
  for (const Measurement& m : run.points) {
    lists.insert(m.versions);
  }
  std::set<std::string_view> versions;
  for (const std::string_view list : lists) {
    std::ranges::copy(split(list, ','), std::inserter(versions, versions.end()));
  }
  return printable(join(versions, ", ", std::identity()));
}

std::string describe_versions(const Run& run) {
  std::string text = describe_versions(run.platform);
  append(text, ", ", python_versions(run));
  return text;
}

}  // namespace wf
