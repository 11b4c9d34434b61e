#pragma once

#include "engine/trace/inspection.hpp"

namespace wf::user {

/// The messages of a compiler's log, with advice where a cause is known.
std::vector<Finding> read_log(std::string_view log, const UserKernel& kernel);

}  // namespace wf::user
