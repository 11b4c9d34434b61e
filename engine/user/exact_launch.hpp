// Some kernels have no parameters with which Warpfold could vary their shape: a width may be a
// constant, or the size of the grid. Such a kernel is launched as its file launches it, and its
// accesses and results show which shape that is.
#pragma once

#include "engine/user/entry.hpp"
#include "engine/user/stage.hpp"

namespace wf::user {

/// For a compiled stage. Sets its grid, the values of its numbers, the roles of its pointers and
/// its point. False if it is right for no shape.
bool find_exact_launch(ResolvedStage& stage, const Entry& entry, const RequestedCase& requested);

/// Whether one of its integers is the number of all its elements, as in a kernel for a whole array.
bool takes_total(const UserLaunch& config);

}  // namespace wf::user
