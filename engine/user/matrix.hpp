// Users' kernels with the parameters (in, out, rows, cols), which reduce each row or each column.
#pragma once

#include "engine/user/launch.hpp"

namespace wf::user {

/// The case with `outputs` rows, columns or segments of `length` elements each. For a whole array,
/// `length` is its size.
Case with_length(Case point, ShapeKind shape, uint64_t length, uint64_t outputs);

/// Whether two of these parameters are named like the rows and columns of a matrix.
bool names_matrix(const std::vector<std::string>& parameters);

/// Gives the kernel's two integers their roles. Throws an InputError unless there are two.
void choose_matrix_roles(UserLaunch& config, const std::vector<Parameter*>& integers);

/// Sets `tiling` and the kind of output, by simulating single blocks.
void observe_tiling(UserLaunch& config, const Case& point, const CompiledCode& ptx);

/// Throws Skipped for a shape that the kernel cannot take.
LaunchPlan plan_matrix(const UserLaunch& config, const Case& point, uint64_t resident_blocks);

}  // namespace wf::user
