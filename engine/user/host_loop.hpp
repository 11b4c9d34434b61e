// Follows the host function that launches a kernel in a loop, to find the launches for a length.
#pragma once

#include "engine/user/source_file.hpp"

namespace wf::user {

/// A launch whose expressions have been worked out.
struct HostCall {
  int64_t grid = 0;
  int64_t block = 0;
  std::optional<int64_t> shared_bytes;
  std::vector<int64_t> arguments;
};

/// The launches of that kernel by the function of `launch`, up to the end of the innermost loop
/// around `launch`. The variable `length` is n. The variables of `assumed` keep those values until
/// they are given others that can be worked out; so a pointer can stand as a number. Empty if the
/// launches depend on anything else, or `launch` is in no loop.
std::optional<std::vector<HostCall>> follow_host_loop(const SourceFile& file,
                                                      const HostLaunch& launch,
                                                      const Values& assumed, Token length,
                                                      int64_t n);

}  // namespace wf::user
