// The options that say how a user's kernel is launched.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/core/user_kernel.hpp"

namespace wf {

struct LaunchOption {
  std::string_view name;
  std::string_view value_name;  // empty for a flag
  std::string_view help;
  void (*parse)(UserKernel&, std::string_view);  // throws an InputError
  std::string (*spell)(const UserKernel&);
  bool repeats = false;  // `parse` and `spell` then have its values on a line each
};

std::span<const LaunchOption> launch_options();

/// Words such as "--grid=64", for all that the kernel does not leave to be guessed.
std::vector<std::string> launch_words(const UserKernel& kernel);

/// Takes such words as a person types them, between spaces or in single quotes. A folder of -I is
/// taken from the kernel's own. Throws an InputError.
void read_launch_words(UserKernel& kernel, std::string_view text);

}  // namespace wf
