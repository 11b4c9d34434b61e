// From a user's source to something that can be launched, guessing whatever was not said.
#pragma once

#include "engine/simulator/trace_case.hpp"
#include "engine/trace/inspection.hpp"
#include "engine/user/launch.hpp"

namespace wf::user {

struct ResolvedKernel {
  Case point;  // of no length
  UserLaunch config;
  Launchable launchable;
  CompiledCode ptx;
  bool reads_grid_size = false;
  std::string launched;  // how, with every guess, in a few sentences
};

/// Throws a CompileError, or an InputError if the kernel has no shape that can be launched.
ResolvedKernel resolve(const UserKernel& kernel, const RequestedCase& requested);

/// The case's block size and types are taken as given. Throws as `resolve` and `trace_case` do.
Trace trace_user_kernel(const UserKernel& kernel, const Case& point,
                        const TraceOptions& options = {});

}  // namespace wf::user
