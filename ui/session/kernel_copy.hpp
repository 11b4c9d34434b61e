// A user's kernel as files, for a `warpfold` command to read.
#pragma once

#include <QString>

#include "engine/core/sweep.hpp"
#include "engine/core/user_kernel.hpp"
#include "engine/system/process.hpp"

namespace wf {

/// Writes the kernel and its headers under the folder, and returns the kernel's path. A name from
/// a run file may point anywhere, so one that leaves the folder is not written.
std::string write_out(const UserKernel& kernel, const QString& folder);

/// The same in a folder of the cache that depends on the texts alone, and so outlasts the window.
std::string write_to_cache(const UserKernel& kernel);

struct CommandOutput {
  std::string printed;
  QString problem;  // what it said if it failed
};

/// Runs `warpfold` with these words and the kernel's cases. Blocks until it ends or `stop` is set.
CommandOutput run_on_kernel(std::vector<std::string> words, const UserKernel& kernel,
                            const Sweep& sweep, const StopFlag& stop);

}  // namespace wf
