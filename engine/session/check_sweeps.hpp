#pragma once

#include <vector>

#include "engine/core/sweep.hpp"

namespace wf {

/// What `warpfold check` covers. The first sweep has every kernel, operation and type; the others
/// add offsets, block sizes, memory kinds, hard sums and, unless `quick`, lengths past 2^32.
std::vector<Sweep> check_sweeps(bool quick);

}  // namespace wf
