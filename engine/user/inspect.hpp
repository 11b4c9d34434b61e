// Compiles a user's kernel and tests it in the simulator, before it is launched on a GPU.
#pragma once

#include <memory>

#include "engine/compiler/launchable.hpp"
#include "engine/trace/inspection.hpp"

namespace wf::user {

struct Inspected {
  Inspection inspection;
  Launchable launchable;  // unless it is refused
};

/// Throws nothing for a bad kernel. The last few answers are remembered.
std::shared_ptr<const Inspected> inspect(const UserKernel& kernel, const RequestedCase& requested);

}  // namespace wf::user
