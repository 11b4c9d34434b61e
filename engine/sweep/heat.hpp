// A heat: the cases that share one input, checked and timed side by side.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/host/rig.hpp"
#include "engine/model/job.hpp"

namespace wf {

/// Opens a rig for cases that all have the same input. Throws Skipped.
using OpenRig = std::function<std::unique_ptr<Rig>(std::span<const Case>)>;

struct HeatOutcome {
  /// One for each case. After a fault on the card, only those that were decided by then.
  std::vector<std::optional<Measurement>> points;
  bool card_fault = false;
};

/// The cases must be ones that their kernels support. `working` is told the place of the case that
/// is about to run, so that a crash can be laid at the right door.
HeatOutcome run_heat(std::span<const Case> cases, Task task, Pace pace, const OpenRig& open_rig,
                     const std::function<void(size_t)>& working);

}  // namespace wf
