// What the views share while a chart is worked out. Private to this folder.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/plot/describe.hpp"

namespace wf {

/// More would not be legible. The chart says how many it leaves out.
inline constexpr size_t max_curves = 40;
inline constexpr size_t max_bars = 40;

/// The points that one chart shows.
struct ChartData {
  ChartData(std::span<const RunPtr> all_runs, ChartRequest chosen, std::vector<Source> shown);

  size_t place_of(const Run* run) const;

  /// What tells the point from the chart's others, as "pinned · hot", leaving out `told` settings.
  std::string variant(const Source& source, std::span<const Setting> told) const;

  /// A kernel's name in a legend, where the title has the stem.
  std::string name_of(const std::string& kernel) const;

  std::span<const RunPtr> runs;
  ChartRequest request;
  std::vector<Source> points;
  AxisValues axes;
  std::vector<std::string> run_labels;  // empty for a single run
  std::string stem;                     // that the names of other tools' benchmarks share
};

/// Finds the point of another kernel that a point is fairly compared with.
class Baselines {
 public:
  Baselines(std::span<const RunPtr> runs, const std::string& kernel);
  const Measurement* of(const Source& source) const;

 private:
  std::map<std::pair<const Run*, Case>, std::vector<const Measurement*>> by_input_;
};

/// A point's value by some metric, with the values at its time's quartiles.
struct Reading {
  double value;
  double low;
  double high;
  Clock clock;
};

/// Empty unless the result was right and the point has what the metric needs.
std::optional<Reading> read_metric(const Measurement& m, Metric metric, Clock preferred,
                                   const Measurement* baseline);
/// The same, and also for a ratio to another run, which has its interval for the quartiles.
std::optional<Reading> read_metric(const Source& source, Metric metric, Clock preferred,
                                   const Measurement* baseline);
Axis metric_axis(const ChartRequest& request);

/// Lines for the peaks of the points, or for level with the baseline.
std::vector<Guide> metric_guides(const ChartData& data);

/// Gathers the points that cannot be drawn into a few notes that say why.
class Absences {
 public:
  void add(const std::string& name, const Measurement& m, Metric metric);
  void write(std::vector<Note>& notes) const;

 private:
  struct Group {
    Status status;
    std::string reason;
    std::vector<std::string> names;
    uint64_t least_n;
    uint64_t most_n;
    size_t sizeless = 0;  // other tools' points, which are counted instead
  };
  std::vector<Group> groups_;
};

/// Which clocks a chart's figures rest on.
struct ClocksUsed {
  bool device = false;
  bool call = false;

  void add(Clock clock) { (clock == Clock::device ? device : call) = true; }
  /// A dagger marks what rests on call times among device times: after a name, before a figure.
  const char* mark(Clock clock) const { return device && clock == Clock::call ? " †" : ""; }
  std::string marked(const std::string& figure, Clock clock) const {
    return device && clock == Clock::call ? "† " + figure : figure;
  }
  /// For the subtitle.
  std::string text() const;
};

// Each view fills in the chart's body and notes, starts its subtitle, and records in the request
// the scales that it chose.
void describe_curves(ChartData& data, Chart& chart);
void describe_accuracy(ChartData& data, Chart& chart);
void describe_ladder(ChartData& data, Chart& chart);
void describe_memory(ChartData& data, Chart& chart);

}  // namespace wf
