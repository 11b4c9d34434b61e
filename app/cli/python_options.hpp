// --python and --array, which `run` and `check` share.
#pragma once

#include "app/command/command.hpp"
#include "engine/core/user_kernel.hpp"

namespace wf {

std::vector<Option> python_options();

/// One for each --python. Throws an InputError.
std::vector<UserKernel> read_python_functions(const Arguments& arguments);

}  // namespace wf
