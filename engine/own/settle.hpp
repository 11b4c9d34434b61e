// From a user's source to something that can be launched, guessing whatever was not said.
#pragma once

#include "engine/model/inspection.hpp"
#include "engine/own/launch.hpp"
#include "engine/simulator/trace_case.hpp"

namespace wf::own {

struct Settled {
  Case point;  // of no length
  LaunchShape shape;
  Launchable launchable;
  CompiledCode ptx;
  bool reads_grid_size = false;
  std::string launched;  // how, with every guess, in a few sentences
};

/// Throws a CompileError, or an InputError if the kernel has no shape that can be launched.
Settled settle(const OwnKernel& kernel, const Wish& wish);

/// The case's block size and types are taken as given. Throws as `settle` and `trace_case` do.
Trace trace_own_kernel(const OwnKernel& kernel, const Case& point,
                       const TraceOptions& options = {});

}  // namespace wf::own
