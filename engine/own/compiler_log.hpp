#pragma once

#include "engine/model/inspection.hpp"

namespace wf::own {

/// The messages of a compiler's log, with advice where a cause is known.
std::vector<Finding> read_log(std::string_view log, const OwnKernel& kernel);

}  // namespace wf::own
