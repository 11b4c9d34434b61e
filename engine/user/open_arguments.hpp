// Kernels with an argument that neither the options nor the file give.
#pragma once

#include "engine/user/entry.hpp"
#include "engine/user/resolve.hpp"

namespace wf::user {

/// As resolve_entry, but it tries a few likely values for such a number, and takes the first with
/// which the kernel reduces a few tiles. Without one it asks for --arg. A template that does not
/// compile for floats gets integers.
ResolvedKernel resolve_with_guesses(const SourceFile& file, DeviceCompiler& compiler,
                                    const std::string& entry, const RequestedCase& requested);

/// For a kernel that fails with what was guessed: asks for its launch in a file beside its own.
void want_launch(const Entry& entry, DeviceCompiler& compiler);

}  // namespace wf::user
