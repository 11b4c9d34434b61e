// What comes before a user's kernel is measured: the compiler and the simulator inspect it, and
// decide what its author left open.
#pragma once

#include <functional>

#include "engine/client/engine_client.hpp"
#include "engine/session/plan.hpp"

namespace wf {

/// Settings that the user gave, though they may equal a sweep's defaults.
struct AskedFor {
  bool accumulate = false;
  bool block = false;
};

/// One for each of the sweep's combinations, with all left open that was not asked for.
std::vector<RequestedCase> requested_cases(const Sweep& sweep, AskedFor asked);

/// Sets what the sweep left open as the kernel's source decided it.
void fill_in(Sweep& sweep, const RequestedCase& requested, const Case& point);

/// Inspects the plan's user kernel for all that the sweeps ask, tells of each inspection, and fills
/// in the plan. Returns the worst that can be launched, and else `refused`; nothing once stopped.
std::optional<Soundness> inspect_plan(EngineClient& client, Plan& plan, AskedFor asked,
                                      const std::function<void(const Inspection&)>& tell,
                                      const StopFlag& stop);

/// The gravest of those that have an input to show them, or null.
const Finding* worst_finding(const Inspection& inspection);

/// The shortest input on which the GPU found the kernel wrong, or could not finish it.
std::optional<Finding> gpu_finding(const Run& run, const std::string& id);

}  // namespace wf
