// The kernels of kernels/ladder/common/finish.cuh, which run before and after a user's own.
#pragma once

#include "engine/user/launch.hpp"

namespace wf::user {

inline constexpr uint64_t finisher_block = 256;
inline constexpr uint64_t finisher_tile = 8 * finisher_block;

inline constexpr const char* fill_with_zeros =
    "warpfold::fill_with_identity<warpfold::Sum<int>, int>";

/// The entry with that name for what `stage` writes; with no stage, for accumulators.
std::string helper(std::string_view name, const Case& point, const UserLaunch* stage);
std::string length_helper(const Parameter& length);
/// The entry with that name for the kernel's result variable.
std::string variable_helper(std::string_view name, const Case& point, const UserLaunch& config);

/// At least one.
uint64_t blocks_for(uint64_t count, uint64_t tile);

/// With a thread for each of `count` elements. That number is the last argument.
Launch elementwise(std::string entry, std::vector<Argument> arrays, uint64_t count);

}  // namespace wf::user
