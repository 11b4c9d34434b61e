// The roles and values of a kernel's parameters that are numbers.
#pragma once

#include "engine/user/entry.hpp"
#include "engine/user/launch.hpp"

namespace wf::user {

/// Picks the length among the integer parameters that --arg does not set, and gives the others
/// their values. Adds to `guesses`. Throws a MissingArgument, or an InputError.
void choose_scalars(UserLaunch& config, const UserKernel& kernel, const Entry& entry,
                    const CompiledCode& ptx, std::vector<std::string>& guesses);

}  // namespace wf::user
