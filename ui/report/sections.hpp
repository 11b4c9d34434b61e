// The parts of a report. Each gives the HTML below its heading, or nothing if it has nothing to
// say.
#pragma once

#include <string>
#include <vector>

#include "engine/plot/describe.hpp"

namespace wf::reporting {

struct ChartChoice {
  std::vector<Chart> whole;
  /// Of a run too varied for one chart: one for each operation and type, or for each benchmark.
  std::vector<Chart> parts;
  size_t parts_tried = 0;
  size_t parts_left_out = 0;
};

ChartChoice choose_charts(const RunPtr& run);

/// How many points there are, and how they ended.
std::string tally(const Run& run);
/// The points that have no right result, gathered by kernel and reason.
std::string problems_section(const Run& run);
std::string points_section(const RunPtr& run);

std::string kernels_section(const RunPtr& run);
std::string method_section(const Run& run);
std::string machine_section(const Run& run);

}  // namespace wf::reporting
