// What a job does for the users' kernels and the Python kernels among its cases, on whatever back
// end.
#pragma once

#include "engine/backend/backend.hpp"
#include "engine/core/job.hpp"
#include "engine/python/python_kernel.hpp"
#include "engine/user/inspect.hpp"

namespace wf {

/// Null if the case's kernel is not one of the job's own CUDA kernels.
std::shared_ptr<const user::Inspected> inspection_for(const Case& point, const Job& job);

/// Why the compiler or the simulator keeps the case from the GPU; empty if neither does.
std::string why_not_launched(const Case& point, const Job& job);

/// Adds to the point's note what the simulator has against its kernel.
void add_warning(Measurement& measurement, const Job& job);

/// Is told when a user's kernel starts to run, and when it has ended.
using Launching = std::function<void(const Case&, bool)>;

/// The same back end, but that it announces each call of a user's kernel, and pads the input of one
/// that takes no length. It also runs Python kernels. The job and the interpreter must outlive it.
std::unique_ptr<Backend> watch_user_kernels(std::unique_ptr<Backend> backend, const Job& job,
                                            const Interpreter& python, Launching launching);

}  // namespace wf
