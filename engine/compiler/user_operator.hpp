// The operator of --operator. See kernels/ladder/common/user_operator.cuh.
#pragma once

#include "engine/compiler/launchable.hpp"

namespace wf {

/// The kernel's id in the case that gives a user's operator its right answers.
inline constexpr std::string_view reference_kernel = "(reference)";

/// Lets the request's entries name the case's operator, whether a user's or a statistic.
void include_operator(const Case& point, CompileRequest& request);

/// Fills in the sizes of a user's operator, if the case has one. Throws a CompileError.
Case with_operator_sizes(Case point);

Launchable reference_launchable(const Case& point);

}  // namespace wf
