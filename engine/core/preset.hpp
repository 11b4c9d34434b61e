#pragma once

#include <string>
#include <vector>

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

}  // namespace wf
