// What the views share while a chart is worked out. Private to this folder.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/plot/chart.hpp"
#include "engine/plot/describe.hpp"

namespace wf {

/// More would not be legible. The chart says how many it leaves out.
inline constexpr size_t max_curves = 40;
inline constexpr size_t max_bars = 40;

/// The points that one chart shows.
struct ChartData {
  ChartData(std::span<const RunPtr> all_runs, ChartRequest chosen, std::vector<Source> shown);

  size_t place_of(const Run* run) const;

  /// What tells the point from the chart's others, as "pinned · hot", leaving out `told` axes.
  std::string variant(const Source& source, const std::vector<Axis>& told) const;

  /// A kernel's name in a legend, where the title has the stem.
  std::string name_of(const std::string& kernel) const;
  bool on_cpu_only() const;

  std::span<const RunPtr> runs;
  ChartRequest request;
  std::vector<Source> points;
  AxisValues axes;
  std::vector<std::string> run_labels;  // empty for a single run
  std::string stem;                     // that the names of other tools' benchmarks share
};

/// Returns how many points it removed.
size_t apply_filter(const Filter& filter, std::vector<Source>& points);

/// The request's x axis. On one of another tool's, Warpfold's points stand at their size.
const Axis& x_axis_for(const Case& point, const ChartRequest& request);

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
/// A ratio to another run has its interval in place of the quartiles.
std::optional<Reading> read_metric(const Source& source, Metric metric, Clock preferred,
                                   const Measurement* baseline = nullptr);
PlotAxis metric_axis(Metric metric);
/// The value in few characters, for a cell of a heat map.
std::string cell_figure(Metric metric, double value);

/// Lines for the peaks of the points, or for level with the baseline.
std::vector<Guide> metric_guides(const ChartData& data);

/// Why a point has no value, for a reader who was not there when it was measured.
std::string why_absent(const Measurement& m, Metric metric);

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

/// Marks the curves and bars of users' kernels that the simulator has something against, and adds
/// a note that says what.
void mark_warnings(Chart& chart);

// What lets a reader judge a chart and make it again. Private to this folder.
/// The options with which `warpfold plot` draws the chart. `asked` is the request before
/// any of its open choices was made. A new member of ChartRequest needs its option here.
PlotOptions plot_options(const ChartRequest& asked, const ChartData& data, const AxisValues& whole);

/// How the chart's points were timed and checked, in one sentence.
std::string method_of(const ChartData& data);

}  // namespace wf
