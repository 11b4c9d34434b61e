#pragma once

#include "engine/user/device_code.hpp"
#include "engine/user/launch.hpp"

namespace wf::user {

/// Where the parts of a launch came from.
struct LaunchNotes {
  std::string block_origin;     // in brackets, after a space
  std::string length_constant;  // its name
  std::vector<std::string> guesses;
  bool replaces_loop = false;  // --items-per-thread sizes the grid of a grid-stride loop
};

/// How the kernel is launched, with every guess, in a few sentences.
std::string describe_launch(const UserLaunch& config, const Case& point, const DeviceCode& code,
                            const LaunchNotes& notes);

}  // namespace wf::user
