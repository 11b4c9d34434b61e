// An exercise may print its sum and store it nowhere. Warpfold needs a result in memory.
#pragma once

#include "engine/user/source_file.hpp"

namespace wf::user {

/// With a kernel's name after it: the __device__ variable to which its printed numbers are added.
inline constexpr std::string_view printed_by = "printed_by_";

/// If the kernel only reads its one array and has one printf, adds the edits that replace that by
/// an atomicAdd, and returns true.
bool add_up_printed(const Outline& outline, const Declaration& kernel, std::vector<Edit>& edits);

}  // namespace wf::user
