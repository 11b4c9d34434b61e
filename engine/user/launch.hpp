// How a user's kernel is launched, once nothing is left to guess.
#pragma once

#include "engine/compiler/launchable.hpp"
#include "engine/core/user_kernel.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {

struct UserLaunch {
  /// Set for an edit of a lesson, which is then called as that is, and has no `signature`.
  const KernelInfo* lesson = nullptr;
  std::string entry;  // for an edit of a lesson, only its name
  Signature signature;

  uint64_t items = 1;    // a thread, at the least
  bool strides = false;  // a grid of any size covers the input
  uint64_t grid = 0;     // of one that strides; 0 for as many blocks as can run at once
  Output output = Output::partials;
  uint64_t shared_bytes = 0;  // dynamic
  bool writes_input = false;
  bool padded = false;     // though it takes a length
  bool one_block = false;  // it pays no heed to blockIdx, so its share is all that it can take

  bool takes_length() const { return lesson != nullptr || signature.longest != 0; }
  bool is_padded() const { return padded || !takes_length(); }
};

/// What to compile, which is known before the rest of the shape is.
std::vector<std::string> entries_for(const UserLaunch& config, const Case& point);

/// `request` has the entries of entries_for. Throws an InputError for a shape that makes no sense.
Launchable make_launchable(const UserLaunch& config, const Case& point, CompileRequest request);

}  // namespace wf::user
