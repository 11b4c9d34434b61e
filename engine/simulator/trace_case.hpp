// One case from source text to Trace: compile, make the input, simulate, compare.
#pragma once

#include <string>

#include "engine/model/case.hpp"
#include "engine/model/trace.hpp"

namespace wf {

struct TraceOptions {
  bool steps = false;
  /// Records the steps from PTX compiled with -G, which keeps every source line apart.
  bool debug_ptx = false;
};

/// A user's kernel, with the parameters (in, out) or (in, out, n).
struct OwnKernel {
  std::string file_name;
  std::string source;
  std::string entry;  // a name expression; may be empty if there is only one kernel
  uint64_t items_per_thread = 1;
  uint64_t grid = 0;  // for a grid-stride kernel; 0 for as many blocks as cover the input
  /// It combines into out[0] atomically, rather than leaving a partial in out[blockIdx.x].
  bool atomic_output = false;
};

/// How many threads the simulated card holds at once, which bounds a grid-stride kernel's grid.
inline constexpr uint64_t simulated_resident_threads = 16384;

/// Throws an InputError beyond max_traced_elements or max_recorded_elements.
void require_traceable_size(const Case& point, const TraceOptions& options);

/// The element type that the kernel's first parameter points at, where that can be told.
std::optional<Type> input_type_of(const OwnKernel& kernel);

// These throw an InputError for a case that is too large or that the kernel does not support, and
// a CompileError. A kernel that the simulator cannot run gives a Trace that says why.

Trace trace_case(const Case& point, const TraceOptions& options = {});
Trace trace_own_kernel(const OwnKernel& kernel, const Case& point,
                       const TraceOptions& options = {});

}  // namespace wf
