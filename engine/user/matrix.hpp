// Users' kernels with the parameters (in, out, rows, cols), which reduce each row or each column.
#pragma once

#include "engine/user/launch.hpp"

namespace wf::user {

/// The bytes for one output, of any of the kernel's results.
inline constexpr uint64_t widest_output = 8;

/// The value of an integer whose role is an extent.
uint64_t extent_for(const Parameter& parameter, const UserLaunch& config, const Case& point);

/// The case with `outputs` rows, columns or segments of `length` elements each. For a whole array,
/// `length` is its size.
Case with_length(Case point, ShapeKind shape, uint64_t length, uint64_t outputs);

/// Such as "the rows of 4x16384".
std::string describe_shape(const InputSpec& input);

/// What to compile, the kernel itself first.
std::vector<std::string> matrix_entries(const UserLaunch& config, const Case& point);

/// Throws Skipped for a shape that the kernel cannot take.
LaunchPlan plan_matrix(const UserLaunch& config, const Case& point, uint64_t resident_blocks);

}  // namespace wf::user
