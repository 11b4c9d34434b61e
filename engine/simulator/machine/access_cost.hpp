// What one request of a warp costs the memory system.
#pragma once

#include "engine/simulator/program/arithmetic.hpp"

namespace wf::sim {

struct SharedCost {
  unsigned wavefronts = 0;
  unsigned conflicts = 0;
  LaneMask conflicting_lanes = 0;
};

struct GlobalCost {
  unsigned sectors = 0;
  unsigned used_bytes = 0;
};

/// Each lane accesses `bytes` bytes at an address that is a multiple of that.
SharedCost shared_cost(const Lanes& addresses, LaneMask lanes, unsigned bytes, bool loads);
GlobalCost global_cost(const Lanes& addresses, LaneMask lanes, unsigned bytes);

}  // namespace wf::sim
