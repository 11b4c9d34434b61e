// Compiles a user's kernel and tests it in the simulator, before it is launched on a GPU.
#pragma once

#include <memory>
#include <span>

#include "engine/trace/inspection.hpp"
#include "engine/user/launch.hpp"

namespace wf::user {

struct Inspected {
  Inspection inspection;
  // These two are empty if it is refused.
  Launchable launchable;
  UserLaunch config;

  Launchable launchable_for(const Case& point) const {
    return config.shape == ShapeKind::whole ? launchable : reshaped(config, point, launchable);
  }
};

/// Throws nothing for a bad kernel. The last few answers are remembered.
std::shared_ptr<const Inspected> inspect(const UserKernel& kernel, const RequestedCase& requested);

/// Inspects them on all cores, and remembers the answers for inspect().
void inspect_ahead(std::span<const InspectRequest> requests);

}  // namespace wf::user
