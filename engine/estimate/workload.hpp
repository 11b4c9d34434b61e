// What one call of a kernel asks of a Hopper GPU, scaled up from a few simulated blocks.
#pragma once

#include "engine/compiler/launchable.hpp"
#include "engine/simulator/machine/profile.hpp"

namespace wf {

/// Of the H100 SXM and the H200 alike.
inline constexpr uint64_t hopper_multiprocessors = 132;

struct LaunchWork {
  uint64_t blocks = 0;
  uint64_t resident_blocks = 0;  // on one multiprocessor
  sim::BlockProfile mean;
  /// The most of any sampled block, for each figure.
  sim::BlockProfile most;
  sim::AtomicQueue longest_queue;  // of the whole launch
};

struct Workload {
  std::vector<LaunchWork> launches;
  bool memsets_result = false;
  bool copies_identity = false;  // into the result, which costs as much as an empty launch
  uint64_t input_bytes = 0;
  uint64_t other_bytes = 0;  // that the kernel can write
};

/// How many blocks with these needs a Hopper multiprocessor holds; 0 if one is too many.
uint64_t hopper_resident_blocks(uint64_t threads, uint64_t registers, uint64_t shared_bytes);

/// Throws a CompileError, or Skipped with the reason.
Workload workload_of(const Launchable& launchable, const Case& point);

}  // namespace wf
