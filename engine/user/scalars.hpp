// The roles and values of a kernel's parameters that are numbers.
#pragma once

#include "engine/text/errors.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/launch.hpp"

namespace wf::user {

/// Neither the options nor the file give a value for this number.
struct MissingArgument : InputError {
  MissingArgument(const UserLaunch& config, Parameter missing);

  Parameter parameter;
  uint64_t block;
  bool has_scratch;
};

/// Picks the length among the integer parameters that --arg does not set, and gives the others
/// their values. Adds to `guesses`. Throws an InputError that names a parameter with no value.
void choose_scalars(UserLaunch& config, const UserKernel& kernel, const Entry& entry,
                    const CompiledCode& ptx, std::vector<std::string>& guesses);

}  // namespace wf::user
