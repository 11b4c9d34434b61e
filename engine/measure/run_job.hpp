#pragma once

#include "engine/formats/messages.hpp"
#include "engine/measure/case_group.hpp"
#include "engine/python/python_kernel.hpp"

namespace wf {

/// Whether the job has a case of a Python kernel that this engine could run.
bool needs_python(const Job& job, const EngineInfo& engine);

/// Sends a Point for each case and then Done, and returns true. After a fault on the GPU it sends
/// ContextLost instead of the rest and returns false: the process must then end.
bool run_job(const Job& job, const EngineInfo& engine, const OpenBackend& open_backend,
             const Send& send, const Interpreter& python = {});

}  // namespace wf
