// What stands out in a point's hardware counters, and the lesson that deals with its limit.
#pragma once

#include "engine/core/catalogue.hpp"
#include "engine/core/measurement.hpp"

namespace wf {

/// The counter is not zero even for a kernel with no conflicts, so it is set against wavefronts.
double conflict_share(const Measurement& m);
bool has_conflicts(const Measurement& m);
bool has_idle_lanes(const Measurement& m);
/// Whether it moves clearly more through DRAM than the job needs.
bool has_extra_traffic(const Measurement& m);

/// The point must have a `limited_by`. Null if no lesson would help, as when DRAM is near its peak.
const KernelInfo* lesson_for(const Measurement& m);

}  // namespace wf
