// --source and its options, which `run`, `check` and `trace` share.
#pragma once

#include "app/command/command.hpp"
#include "engine/session/inspecting.hpp"

namespace wf {

/// Those that say how to launch it.
std::vector<Option> source_options();
/// With those, the ones that matter only on a GPU. --source and --entry then repeat.
std::vector<Option> source_gpu_options();
Option launch_limit_option();

/// For each kernel that --source and --entry name, the arguments with only its own.
std::vector<Arguments> for_each_source(const Arguments& arguments);

/// For arguments that name one kernel at most. Empty without --source.
std::optional<UserKernel> read_user_kernel(const Arguments& arguments);

/// One for each of the arguments, under ids that tell them apart.
std::vector<UserKernel> read_user_kernels(const std::vector<Arguments>& sources);

AskedFor asked_for(const Arguments& arguments);

/// Prints a compiler's log with its indentation, under which a caret points at the mistake.
void say_lines(std::string_view log);

/// inspect_plan, with all that it finds said. Throws an InputError if nothing can be launched.
/// Empty after Ctrl-C.
std::vector<InspectedPlan> validate(EngineClient& client, const Plan& plan,
                                    const Arguments& arguments, const StopFlag& stop);

/// Such as "mine.cu is right up to 256 elements, ..." or "mine.cu: race at line 8 ...".
std::string verdict_line(const std::string& id, const std::string& summary);

}  // namespace wf
