// The simulator goes first: a user's kernel is compiled, and run at the lengths where reductions
// go wrong, before a card sees it.
#pragma once

#include <memory>

#include "engine/compiler/launchable.hpp"
#include "engine/model/inspection.hpp"

namespace wf::own {

struct Inspected {
  Inspection inspection;
  Launchable launchable;  // unless it is refused
};

/// Throws nothing for a bad kernel. The last few answers are remembered.
std::shared_ptr<const Inspected> inspect(const OwnKernel& kernel, const Wish& wish);

}  // namespace wf::own
