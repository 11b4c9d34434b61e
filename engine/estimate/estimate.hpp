// Predicts a kernel's time with no GPU, from a few simulated blocks of each launch.
#pragma once

#include <string_view>

#include "engine/core/estimate.hpp"
#include "engine/core/user_kernel.hpp"

namespace wf {

/// The case's block size and types are taken as given, as by trace_user_kernel. `gpu` is "h100" or
/// "h200". The result is not checked. Throws a CompileError, or an InputError that says why there
/// is no estimate.
Estimate estimate_user_kernel(UserKernel kernel, const Case& point, std::string_view gpu = "h100");

/// The same for a kernel of the catalogue.
Estimate estimate_lesson(const Case& point, std::string_view gpu = "h100");

}  // namespace wf
