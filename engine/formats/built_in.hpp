// The experiments and recorded runs that ship inside the programs.
#pragma once

#include <string>
#include <vector>

#include "engine/core/run.hpp"
#include "engine/core/sweep.hpp"

namespace wf {

/// An experiment: what to measure, how to show it first, and what to look for.
struct Preset {
  std::string id;
  std::string title;
  std::string text;
  std::vector<Sweep> sweeps;
  SamplingLimits sampling;
  // Ids, of which the chart's tables have the meaning.
  std::string view = "curves";
  std::string metric = "bandwidth";
  std::string x = "n";
};

/// In the order of the menu.
const std::vector<Preset>& presets();
/// Null for an unknown id.
const Preset* find_preset(std::string_view id);
/// Throws an InputError that lists the ids.
const Preset& preset_named(std::string_view id);

inline constexpr std::string_view recorded_prefix = "recorded:";

struct RecordedRun {
  std::string gpu;     // "h100"
  std::string preset;  // its id

  /// "recorded:h100/ladder"
  std::string name() const;
};

std::vector<RecordedRun> recordings();

/// The run, with Origin::recorded. Throws an InputError that lists the names.
Run open_recorded(std::string_view name);

}  // namespace wf
