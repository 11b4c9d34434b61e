// The simulator goes first: a user's kernel is compiled, and run at the lengths where reductions
// go wrong, before a GPU sees it.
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
