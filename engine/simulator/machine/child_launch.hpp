// Dynamic parallelism. The grids that a kernel launches run after it has ended, but are ordered
// only after what the launching thread knew, and after the earlier grids of their streams.
#pragma once

#include "engine/simulator/machine/launch_state.hpp"

namespace wf::sim {

/// A grid that the host launches, and all that descend from it.
class GridTree {
 public:
  /// For a grid that has ended. Throws Halt.
  void add_children_of(LaunchState& parent);
  /// The grid to run next; empty if all have run.
  std::optional<ChildLaunch> next();

  Ordering ordering;
  std::uint32_t blocks = 0;  // that have run
  std::uint64_t child_steps = 0;

 private:
  std::size_t launches_ = 0;
  std::vector<ChildLaunch> waiting_;  // the next one is last
};

}  // namespace wf::sim
