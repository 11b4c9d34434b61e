// What `trace`, `estimate` and `sass` share: they compile in this process, and start no engine.
#pragma once

#include "app/command/command.hpp"
#include "engine/core/case.hpp"
#include "engine/core/user_kernel.hpp"

namespace wf {

/// The cases of the user's kernel, which gains its headers; or else those of the lessons that are
/// named, or of one that suits the input.
std::vector<Case> read_local_cases(const Arguments& arguments, std::optional<UserKernel>& user,
                                   const std::vector<uint64_t>& default_sizes);

/// The command, but a CompileError is printed line by line and counts as bad input.
std::function<Exit(const Arguments&)> with_compiler_log(Exit (*command)(const Arguments&));

}  // namespace wf
