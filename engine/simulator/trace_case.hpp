// One case from source text to Trace: compile, make the input, simulate, compare.
#pragma once

#include "engine/compiler/launchable.hpp"
#include "engine/trace/trace.hpp"

namespace wf {

struct TraceOptions {
  bool steps = false;
  /// Records the steps from PTX compiled with -G, which keeps every source line apart.
  bool debug_ptx = false;
};

/// How many threads the simulated GPU holds at once, which bounds a grid-stride kernel's grid.
inline constexpr uint64_t simulated_resident_threads = 16384;

/// Throws an InputError beyond max_traced_elements or max_recorded_elements.
void require_traceable_size(const Case& point, const TraceOptions& options);

// These throw an InputError for a case that is too large or that the kernel does not support, and
// a CompileError. A kernel that the simulator cannot run gives a Trace that says why.

Trace trace_case(const Case& point, const TraceOptions& options = {});
Trace trace_launchable(const Launchable& launchable, const Case& point,
                       const TraceOptions& options);

}  // namespace wf
