#pragma once

#include <string>

#include "engine/core/run.hpp"

namespace wf {

/// What an experiment set out to find, worked out from its points: the ratios of `versus`, or the
/// sizes from which the GPU wins in `memory`. Empty for any other run.
std::string findings_of(const Run& run);

}  // namespace wf
