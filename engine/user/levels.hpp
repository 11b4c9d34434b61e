// Users' kernels that a loop of the host code launches once for each level of the tree.
#pragma once

#include "engine/user/entry.hpp"
#include "engine/user/launch.hpp"

namespace wf::user {

/// Whether the file has such a loop. If so, sets `levels`, the block size and the pointers' roles,
/// and adds to `guesses`. Throws an InputError if the loop leaves no result in the first element.
bool find_levels(UserLaunch& config, const UserKernel& kernel, const Entry& entry,
                 const CompiledCode& ptx, std::vector<std::string>& guesses);

/// The lengths for which its launches can be worked out, and have blocks that a GPU accepts.
Coverage lengths_of(const Levels& levels);

/// Adds the launches that the loop makes for this case, which may be none. Throws Skipped.
void add_levels(LaunchPlan& plan, const UserLaunch& config, const Case& point);

}  // namespace wf::user
