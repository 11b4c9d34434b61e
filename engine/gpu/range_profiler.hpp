// Hardware counters, through CUPTI's range profiler.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "engine/backend/backend.hpp"

namespace wf {

/// CUPTI's values, by its names for them.
using CuptiValues = std::map<std::string, double, std::less<>>;

/// A range also holds the idle time around the call, so loads are scaled to the `seconds` that the
/// call was measured to take. What is missing or not a number is left out.
Counters counters_from(const CuptiValues& values, double seconds);

struct ChipSupport {
  std::vector<std::string> missing;  // of the metrics that Warpfold asks for
  size_t passes = 0;
};

/// For each chip that CUPTI knows, from Turing on, such as "GH100". Needs no GPU, though
/// CUPTI 13.2 needs a driver. Throws NoCounters.
std::map<std::string, ChipSupport> chip_support();

/// Loads CUPTI when it first reads, and profiles only while it does.
class RangeProfiler {
 public:
  explicit RangeProfiler(int device) : device_(device) {}

  /// Calls the kernel once for each pass. Throws NoCounters.
  Counters read(PreparedKernel& kernel, double seconds);

 private:
  class Session;

  int device_;
  std::shared_ptr<Session> session_;
  std::string failure_;  // of setting up, which is tried once
};

}  // namespace wf
