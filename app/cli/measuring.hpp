// What `run` and `check` share: driving an engine from the terminal.
#pragma once

#include "app/cli/command.hpp"
#include "engine/core/job.hpp"
#include "engine/core/run.hpp"
#include "engine/trace/inspection.hpp"

namespace wf {

Option device_option();

/// What the engine that the arguments name says of itself. Empty after Ctrl-C.
std::optional<EngineInfo> greet_engine(const Arguments& arguments);

/// What to measure or check. A kernel of --source joins every sweep.
struct Order {
  Task task = Task::measure;
  SamplingLimits sampling;
  std::vector<Sweep> sweeps;
  /// GPU points are skipped where there is no GPU, which counts against the job only if this.
  bool needs_gpu = true;
};

struct Measured {
  Run run;
  Exit exit = Exit::fine;
  std::optional<Soundness> soundness;  // of the user's kernel
};

/// Does the job in an engine process, with progress on standard error. Ctrl-C, or an engine that
/// cannot be replaced, ends it early with the points that finished. The GPU, the machine and the
/// user's kernel come from the arguments.
Measured measure(Order order, const Arguments& arguments);

}  // namespace wf
