// Which kernel of a user's file is meant, and what it computes.
#pragma once

#include "engine/formats/kernel_file.hpp"
#include "engine/user/resolve.hpp"

namespace wf::user {

struct Choice {
  ResolvedKernel resolved;
  std::string entry;                 // that gives it, as for --entry
  std::vector<std::string> entries;  // all that reduce, if several do and none was named
  std::vector<std::string> notes;    // on the kernels that were passed over
};

/// The kernel that is named, or else the first that reduces. Throws as resolve_entry does.
Choice choose_kernel(const SourceFile& file, DeviceCompiler& compiler,
                     const RequestedCase& requested);

/// Looks for the headers that the compiler asks for, as a client does for an engine. Throws an
/// InputError if the source includes a file that is not allowed, whether or not it exists.
Choice choose_with_headers(UserKernel& kernel, const RequestedCase& requested,
                           const HeaderFilter& allows = {});

/// The case's block size and types are taken as given. Throws as resolve_entry and trace_case do.
Trace trace_user_kernel(UserKernel kernel, const Case& point, const TraceOptions& options = {});

}  // namespace wf::user
