#pragma once

#include <string>
#include <vector>

#include "engine/model/sweep.hpp"

namespace wf {

/// What a chart's y axis shows. `speedup` is over another kernel; `ratio` is to another run's time.
enum class Metric { bandwidth, throughput, time, peak, speedup, error, ratio };

template <>
struct Ids<Metric> {
  static constexpr auto what = "metric";
  static constexpr std::array list = {"bandwidth", "throughput", "time", "peak",
                                      "speedup",   "error",      "ratio"};
};

/// Curves over a setting; bars for the ladder at one size; stacked phases for each memory kind;
/// error against size and against speed.
enum class View { curves, ladder, memory, accuracy };

template <>
struct Ids<View> {
  static constexpr auto what = "view";
  static constexpr std::array list = {"curves", "ladder", "memory", "accuracy"};
};

/// An experiment: what to measure, how to show it first, and what to look for.
struct Preset {
  std::string id;
  std::string title;
  std::string text;
  std::vector<Sweep> sweeps;
  Pace pace;
  View view = View::curves;
  Metric metric = Metric::bandwidth;
  Setting x = Setting::n;
};

}  // namespace wf
