// The settings of a compiled stage that an option can give, and the guesses where none does.
#pragma once

#include "engine/user/entry.hpp"
#include "engine/user/stage.hpp"

namespace wf::user {

void choose_shared_bytes(ResolvedStage& stage, const Entry& entry);

/// Where no block size was asked for. A kernel that shuffles, takes no length, and has no means to
/// combine warps is for one warp. One that takes a length keeps the usual block, since it may have
/// forgotten the other warps.
void choose_small_block(ResolvedStage& stage, const Entry& entry);

void choose_block_shape(ResolvedStage& stage);

/// The user's options override what the simulator observed.
void adopt_options(ResolvedStage& stage, const Entry& entry, bool is_only_stage);

}  // namespace wf::user
