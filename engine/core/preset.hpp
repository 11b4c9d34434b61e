#pragma once

#include <string>
#include <vector>

#include "engine/core/sweep.hpp"

namespace wf {

/// What a chart's y axis shows. `speedup` is over another kernel; `ratio` is to another run's time.
enum class Metric { bandwidth, throughput, time, peak, speedup, error, ratio };

template <>
struct EnumTable<Metric> {
  static constexpr auto what = "metric";
  static constexpr auto rows = std::to_array<Named<Metric>>({{Metric::bandwidth, "bandwidth"},
                                                             {Metric::throughput, "throughput"},
                                                             {Metric::time, "time"},
                                                             {Metric::peak, "peak"},
                                                             {Metric::speedup, "speedup"},
                                                             {Metric::error, "error"},
                                                             {Metric::ratio, "ratio"}});
};

/// Curves over a setting; bars for the ladder at one size; stacked phases for each memory kind;
/// error against size and against speed.
enum class View { curves, ladder, memory, accuracy };

template <>
struct EnumTable<View> {
  static constexpr auto what = "view";
  static constexpr auto rows = std::to_array<Named<View>>({{View::curves, "curves"},
                                                           {View::ladder, "ladder"},
                                                           {View::memory, "memory"},
                                                           {View::accuracy, "accuracy"}});
};

/// An experiment: what to measure, how to show it first, and what to look for.
struct Preset {
  std::string id;
  std::string title;
  std::string text;
  std::vector<Sweep> sweeps;
  SamplingLimits sampling;
  View view = View::curves;
  Metric metric = Metric::bandwidth;
  Setting x = Setting::n;
};

}  // namespace wf
