// The launch of one fold of the header library, for kernels that NVRTC compiles. It follows
// <warpfold/detail/plan.hpp>, as the library's own calls do.
#pragma once

#include "engine/compiler/launch_plan.hpp"

namespace wf {

struct LibraryJob {
  std::string op;  // such as "Sum<float>"
  uint64_t element_bytes = 4;
  uint64_t value_bytes = 4;  // sizeof(Op::Value)
  uint64_t inputs = 1;
  uint64_t outer = 1;
  uint64_t reduced = 0;
  uint64_t inner = 1;
  /// How many, if the `reduced` elements are in segments.
  std::optional<uint64_t> segments;
  Pointer second{Buffer::input};
  Pointer offsets{Buffer::input};
  uint64_t multiprocessors = 1;
};

/// The #include that the job's kernel needs. The operation's own definition must be added.
std::string library_source(const LibraryJob& job);

/// The name expression of the job's kernel. It depends on the shape, but not on the GPU.
std::string library_entry(const LibraryJob& job);

/// All that the plan may name. A fold is always one launch, so that is library_entry() alone.
std::vector<std::string> library_entries(const LibraryJob& job);

/// The block size for which to count the resident blocks. A short input may get smaller blocks.
uint64_t library_block(const LibraryJob& job);

/// The workspace is the zeroed scratch, and the outputs are Buffer::result. With no outputs there
/// is no launch.
LaunchPlan plan_library(const LibraryJob& job, uint64_t resident_blocks);

}  // namespace wf
