// Which of a kernel's integers are the extents of its matrix, going by their names.
#pragma once

#include "engine/user/launch.hpp"

namespace wf::user {

/// Ends the refusal of a kernel whose shape Warpfold cannot vary.
inline constexpr const char* for_one_shape =
    ". To check it for one shape of up to 2^20 elements, give its launch with --grid, --block "
    "and --arg NAME=VALUE";

bool names_rows(const Parameter& parameter);
/// Whether these parameters are named like (outer, axis, inner).
bool names_middle_axis(const std::vector<std::string>& parameters);
/// Whether they are named so, or like the rows and columns of a matrix.
bool names_matrix(const std::vector<std::string>& parameters);

/// Finds the extents among the kernel's integers, or takes its only one for both. Throws as
/// refuse_parameters does.
void choose_matrix_roles(UserLaunch& config, std::vector<Parameter*> integers);

/// Throws an InputError that says which parameters its shape needs.
[[noreturn]] void refuse_parameters(const UserLaunch& config);

}  // namespace wf::user
