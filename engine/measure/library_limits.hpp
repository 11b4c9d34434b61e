#pragma once

#include <string>

#include "engine/core/catalogue.hpp"
#include "engine/reference/reference.hpp"

namespace wf {

/// Libraries are called as their users call them, and on a few inputs they do not promise what the
/// project's rules do. Gives the reason if this is one of those inputs.
std::string why_library_differs(const KernelInfo& kernel, const Case& point,
                                const Expected& expected);

}  // namespace wf
