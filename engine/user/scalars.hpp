// The roles and values of a kernel's parameters that are numbers.
#pragma once

#include "engine/user/entry.hpp"
#include "engine/user/launch.hpp"

namespace wf::user {

/// Picks the length among the integer parameters that --arg does not set, and gives the others
/// their values. Adds to `guesses`. Throws a MissingArgument, or an InputError.
void choose_scalars(UserLaunch& config, const UserKernel& kernel, const Entry& entry,
                    const CompiledCode& ptx, std::vector<std::string>& guesses);

/// The integers that an exact launch tries, in this order, where --arg gives none.
enum class Integers {
  partial_block,  // the file's, or else a number that leaves the third block partly empty
  one_block,      // the file's, or else the block size
  small,          // each its own small number, unless the file's is small too
};

/// For an exact launch, in which no number has a role. Throws an InputError.
void choose_values(UserLaunch& config, const Entry& entry, const CompiledCode& ptx,
                   Integers integers, std::vector<std::string>& guesses);

}  // namespace wf::user
