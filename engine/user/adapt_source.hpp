// Rewrites what nvcc or the host code would take care of, so that Warpfold can compile and call a
// file's kernels. Every line keeps its number.
#pragma once

#include <map>

#include "engine/core/user_kernel.hpp"

namespace wf::user {

struct AdaptedSource {
  UserKernel kernel;
  std::map<std::string, std::string> notes;  // on what changed, by the kernel's name

  /// `entry` is as for --entry. Empty if that kernel is as it was.
  std::string note_on(const std::string& entry) const;
};

/// Makes GNU statement expressions lambdas, and __managed__ numbers __device__. With
/// `changes_parameters`, it also gives a __constant__ its copied_value, and applies
/// adapt_parameters and add_up_printed to each kernel. Throws an InputError.
AdaptedSource adapt_source(const UserKernel& kernel, bool changes_parameters);

}  // namespace wf::user
