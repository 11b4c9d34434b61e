#include "engine/formats/built_in.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/formats/model_json.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/system/files.hpp"
#include "engine/system/resources.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr std::string_view preset_folder = "resources/presets/";
constexpr std::string_view recorded_folder = "resources/recorded/";

/// The path below the folder, without its endings.
std::string_view name_in(std::string_view folder, const Resource& resource) {
  const std::string_view name = resource.path.substr(folder.size());
  return name.substr(0, name.find('.'));
}

std::vector<Preset> read_presets() {
  std::multimap<uint64_t, Preset> by_order;
  for (const Resource& resource : resources_under(preset_folder)) {
    const JsonDocument document(resource.text);
    const Json json = document.root();
    Preset preset{.id = std::string(name_in(preset_folder, resource)),
                  .title = json["title"].text(),
                  .text = join(json["text"].items(), " ", [](Json line) { return line.text(); })};
    json.read("sweeps", preset.sweeps);
    json.read("pace", preset.sampling);
    json.read("view", preset.view);
    json.read("metric", preset.metric);
    json.read("x", preset.x);
    by_order.emplace(json["order"].count(), std::move(preset));
  }
  std::vector<Preset> list;
  list.reserve(by_order.size());
  for (auto& [order, preset] : by_order) {
    list.push_back(std::move(preset));
  }
  return list;
}

}  // namespace

const std::vector<Preset>& presets() {
  static const std::vector<Preset> list = read_presets();
  return list;
}

const Preset* find_preset(std::string_view id) {
  const auto found = std::ranges::find(presets(), id, &Preset::id);
  return found == presets().end() ? nullptr : &*found;
}

const Preset& preset_named(std::string_view id) {
  if (const Preset* preset = find_preset(lower_case(id))) {
    return *preset;
  }
  throw InputError(fmt::format("unknown preset {}; choose from {}", quote(id),
                               join(presets(), ", ", [](const Preset& p) { return p.id; })));
}

std::string RecordedRun::name() const {
  return fmt::format("{}{}/{}", recorded_prefix, gpu, preset);
}

std::vector<RecordedRun> recordings() {
  std::vector<RecordedRun> list;
  for (const Resource& resource : resources_under(recorded_folder)) {
    const auto parts = split(name_in(recorded_folder, resource), '/');
    list.push_back({std::string(parts.at(0)), std::string(parts.at(1))});
  }
  return list;
}

Run open_recorded(std::string_view name) {
  const std::string_view path = name.substr(name.find(':') + 1);
  const auto text = find_resource(fmt::format("{}{}.json.gz", recorded_folder, path));
  if (!text) {
    throw InputError(
        fmt::format("unknown recorded run {}; choose from {}", quote(name),
                    join(recordings(), ", ", [](const RecordedRun& r) { return r.name(); })));
  }
  Run run = run_from_json(gunzip(*text));
  run.origin = Origin::recorded;
  return run;
}

}  // namespace wf
