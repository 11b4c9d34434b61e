// Successive edits of a user's kernel, gathered in one run so that they share a chart.
#pragma once

#include "engine/core/run.hpp"

namespace wf {

/// Whether an attempt at this file and operation, measured as `here` would be, belongs in the run.
bool takes_attempt(const Run& run, const Run& here, const std::string& file_name, Op op);

/// "mine.cu #3", or the id that the very same kernel has in the run already.
std::string attempt_id(const UserKernel& kernel, const Run& earlier);

/// The earlier run with the newer one's kernels and points. A case that both have, such as a
/// baseline's, is the newer one's.
Run with_attempt(Run earlier, const Run& newer);

}  // namespace wf
