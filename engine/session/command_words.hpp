// Settings as the words of a `warpfold` command.
#pragma once

#include "engine/core/measurement.hpp"
#include "engine/core/sweep.hpp"
#include "engine/core/user_kernel.hpp"

namespace wf {

/// Words such as "--sizes=1Mi". A user's kernel, saved at `path`, takes the place of the sweep's
/// kernels, and is told even the defaults that its source would otherwise decide.
std::vector<std::string> case_words(Sweep sweep, const UserKernel* user = nullptr,
                                    const std::string& path = {});

/// Why `ncu` has nothing to profile at this point; empty if it has.
std::string why_not_profiled(const Measurement& m);

struct ProfileTarget {
  std::string program;  // the path of `warpfold`
  uint64_t device = 0;
  const UserKernel* user = nullptr;
  std::string user_path;
};

/// A line for a shell, which profiles one call of the point with Nsight Compute.
std::string ncu_command(const Measurement& m, const ProfileTarget& target);

}  // namespace wf
