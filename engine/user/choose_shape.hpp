// Whether a user's kernel reduces a whole array, rows or columns, or only the shape of one launch.
#pragma once

#include "engine/user/resolve.hpp"

namespace wf::user {

/// `name` is as for --entry. Throws as resolve_entry does.
ResolvedKernel resolve_shape(const SourceFile& file, DeviceCompiler& compiler,
                             const std::string& name, const RequestedCase& requested);

}  // namespace wf::user
