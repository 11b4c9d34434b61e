#pragma once

#include "engine/user/resolve.hpp"

namespace wf::user {

/// Runs the kernel in the simulator at several lengths. Sets the inspection's soundness, summary
/// and counts, and adds to its findings. Throws an InputError if it cannot be launched.
void run_trials(const ResolvedKernel& resolved, Inspection& inspection);

}  // namespace wf::user
