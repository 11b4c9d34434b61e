// In an all-reduce, every thread writes the result of its warp or its block.
#pragma once

#include "engine/user/stage.hpp"

namespace wf::user {

/// For a kernel that writes as much as it reads. If its threads write the same number, returns the
/// stage with the first of them as a partial result.
std::optional<ResolvedStage> as_all_reduce(const ResolvedStage& stage);

}  // namespace wf::user
