// Kernels that add their input several times over, as a benchmark's `iterations` makes them.
#pragma once

#include "engine/user/resolve.hpp"

namespace wf::user {

/// If an argument from the file multiplies the sum, that may be the design or a bug. Returns the
/// kernel with 1 for that argument if it has a fault even then, and otherwise throws an InputError
/// that names --arg. Any other kernel is returned as it is.
ResolvedKernel without_repeats(ResolvedKernel resolved, const SourceFile& file,
                               DeviceCompiler& compiler, const std::string& entry,
                               const RequestedCase& requested);

}  // namespace wf::user
