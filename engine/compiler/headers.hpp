#pragma once

#include <vector>

#include "engine/core/user_kernel.hpp"

namespace wf {

/// The project's device headers, and stand-ins for the standard ones, which NVRTC lacks.
const std::vector<Header>& built_in_headers();

}  // namespace wf
