// What `run` and `check` share: driving an engine from the terminal.
#pragma once

#include "app/cli/command.hpp"
#include "engine/model/job.hpp"
#include "engine/model/run.hpp"

namespace wf {

Option device_option();

/// What the engine that the arguments name says of itself. Empty after Ctrl-C.
std::optional<EngineInfo> greet_engine(const Arguments& arguments);

struct Measured {
  Run run;
  Exit exit = Exit::fine;
};

/// Does the job in an engine process, with progress on standard error. Ctrl-C, or an engine that
/// cannot be replaced, ends it early with the points that finished. `--device` and `--remote`
/// come from the arguments. GPU points are skipped where there is no card, which counts against the
/// job only if `needs_gpu`.
Measured measure(Job job, std::vector<Sweep> sweeps, const Arguments& arguments, bool needs_gpu);

}  // namespace wf
