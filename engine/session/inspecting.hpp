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
  bool op = true;
  bool sizes = true;  // else they give way to lengths that the kernel is right for
};

/// One for each of the sweep's combinations, with all left open that was not asked for.
std::vector<RequestedCase> requested_cases(const Sweep& sweep, AskedFor asked);

/// Sets what the sweep left open as the kernel's source decided it.
void fill_in(Sweep& sweep, const RequestedCase& requested, const Case& point);

/// Moves the sweep to the sizes, or the one shape, that the kernel of that point covers.
void fit_sweep(Sweep& sweep, const Case& point, const Coverage& coverage);

/// The options with which `trace` gets the shape of a finding, or of the point if that is null.
std::vector<std::string> shape_words(const Case& point, const Finding* finding);

/// The plan of one kernel of a user's file, and the worst that was found of it.
struct InspectedPlan {
  Plan plan;
  Soundness soundness = Soundness::refused;  // at the plan's lengths, and in a check at all
  std::string summary;
};

using TellInspection = std::function<void(const UserKernel&, const Inspection&)>;

/// Inspects the plan's user kernel for all that the sweeps ask, and tells of each inspection.
/// Returns a plan for each kernel of the file that reduces and can be launched; nothing once
/// stopped.
std::optional<std::vector<InspectedPlan>> inspect_plan(EngineClient& client, const Plan& plan,
                                                       AskedFor asked, const TellInspection& tell,
                                                       const StopFlag& stop);

/// The cases of all the plans as one job, in which those with the same input take turns.
Job job_for(const std::vector<InspectedPlan>& plans);

/// The gravest of those that have an input to show them, or null.
const Finding* worst_finding(const Inspection& inspection);

/// The shortest input on which the GPU found the kernel wrong, or could not finish it.
std::optional<Finding> gpu_finding(const Run& run, const std::string& id);

}  // namespace wf
