// What `run`, `check` and `tune` share: driving an engine from the terminal.
#pragma once

#include "app/command/command.hpp"
#include "engine/session/inspecting.hpp"

namespace wf {

/// Ctrl-C and its like then set the flag. The handlers stay, so that a second Ctrl-C cannot cut
/// the saving short.
const StopFlag& stop_on_signals();

Option device_option();
/// Throws an InputError if the engine has GPUs, but not this one.
void require_device(uint64_t device, const EngineInfo& engine);

/// False, after saying why, if the file could not be written.
bool try_to_save(const Run& run, const std::string& path);

/// What the engine that the arguments name says of itself. Empty after Ctrl-C.
std::optional<EngineInfo> greet_engine(const Arguments& arguments);

struct Measured {
  Run run;
  Exit exit = Exit::fine;
  std::vector<InspectedPlan> inspected;  // the user's kernels
};

/// Does the job in an engine process, with progress on standard error. Ctrl-C, or an engine that
/// cannot be replaced, ends it early with the points that finished. The GPU, the machine and the
/// user's kernel come from the arguments. Where there is no GPU its points are skipped, which
/// counts against the job only if it `needs_gpu`.
Measured measure(Plan plan, bool needs_gpu, const Arguments& arguments);

}  // namespace wf
