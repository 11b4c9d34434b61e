// Users' kernels with the parameters (in, out, rows, cols), which reduce each row or each column.
#pragma once

#include "engine/user/launch.hpp"

namespace wf::user {

/// The case with `outputs` rows, columns or segments of `length` elements each. For a whole array,
/// `length` is its size.
Case with_length(Case point, ShapeKind shape, uint64_t length, uint64_t outputs);

/// Such as "the rows of 4x16384".
std::string describe_shape(const InputSpec& input);

/// Sets `tiling` and the kind of output, by simulating single blocks. Throws an InputError if the
/// kernel's parameters do not describe a matrix.
void observe_tiling(UserLaunch& config, const Case& point, const CompiledCode& ptx);

/// Whether a block writes beyond what one result for each row or column could need, or as
/// much as it reads.
bool writes_a_matrix(const UserLaunch& config, const Case& point, const CompiledCode& ptx);

/// What to compile, the kernel itself first.
std::vector<std::string> matrix_entries(const UserLaunch& config, const Case& point);

/// Throws Skipped for a shape that the kernel cannot take.
LaunchPlan plan_matrix(const UserLaunch& config, const Case& point, uint64_t resident_blocks);

}  // namespace wf::user
