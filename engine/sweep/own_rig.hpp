// What a job does for the users' kernels among its cases, on whatever rig.
#pragma once

#include "engine/host/rig.hpp"
#include "engine/model/job.hpp"
#include "engine/own/inspect.hpp"

namespace wf {

/// Null if the case's kernel is not one of the job's own.
std::shared_ptr<const own::Inspected> inspection_for(const Case& point, const Job& job);

/// Why the compiler or the simulator keeps the case from the card; empty if neither does.
std::string why_not_launched(const Case& point, const Job& job);

/// Adds to the point's note what the simulator has against its kernel.
void add_warning(Measurement& measurement, const Job& job);

/// Is told when a user's kernel starts to run, and when it has ended.
using Launching = std::function<void(const Case&, bool)>;

/// The same rig, but that it announces each call of a user's kernel, and pads the input of one that
/// takes no length. The job must outlive it.
std::unique_ptr<Rig> watch_own_kernels(std::unique_ptr<Rig> rig, const Job& job,
                                       Launching launching);

}  // namespace wf
