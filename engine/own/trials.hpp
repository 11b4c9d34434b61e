#pragma once

#include "engine/own/settle.hpp"

namespace wf::own {

/// Runs the kernel in the simulator at several lengths. Sets the inspection's soundness, summary
/// and counts, and adds to its findings. Throws an InputError if it cannot be launched.
void run_trials(const Settled& settled, Inspection& inspection);

}  // namespace wf::own
