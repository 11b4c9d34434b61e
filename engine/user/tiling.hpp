// Finds how the blocks of a kernel divide its rows or columns, by watching them in the simulator.
#pragma once

#include "engine/user/launch.hpp"

namespace wf::user {

/// Sets `tiling` and the kind of output, by simulating single blocks. Throws an InputError if the
/// kernel's parameters do not describe a matrix.
void observe_tiling(UserLaunch& config, const Case& point, const CompiledCode& ptx);

/// Whether a block writes beyond what one result for each row or column could need, or as
/// much as it reads.
bool writes_a_matrix(const UserLaunch& config, const Case& point, const CompiledCode& ptx);

}  // namespace wf::user
