// --source and its options, which `run`, `check` and `trace` share.
#pragma once

#include "app/cli/command.hpp"
#include "engine/client/engine_client.hpp"
#include "engine/core/sweep.hpp"

namespace wf {

/// Those that say how to launch it.
std::vector<Option> source_options();
/// With those, the ones that matter only on a GPU.
std::vector<Option> source_gpu_options();

/// Empty without --source.
std::optional<UserKernel> read_user_kernel(const Arguments& arguments);

/// One for each of the sweep's combinations, with all left open that was not asked for.
std::vector<RequestedCase> requested_cases(const Sweep& sweep, const Arguments& arguments);

/// Sets what the sweep left open as the kernel's source decided it.
void fill_in(Sweep& sweep, const RequestedCase& requested, const Case& point);

/// Prints a compiler's log with its indentation, under which a caret points at the mistake.
void say_lines(std::string_view log);

/// Has the engine inspect the kernel for all that the sweeps ask, says what it found, and fills in
/// what the sweeps left open. Returns the worst. Throws an InputError if nothing can be launched.
Soundness validate(EngineClient& client, UserKernel& kernel, std::vector<Sweep>& sweeps,
                   const Arguments& arguments, const StopFlag& stop);

}  // namespace wf
