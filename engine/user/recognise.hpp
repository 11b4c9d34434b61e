// What a user's kernel computes, where that is not the operation that it was launched for.
#pragma once

#include "engine/user/resolve.hpp"

namespace wf::user {

/// The operation, other than its own, that the kernel plainly computes.
std::optional<Op> other_operation(const ResolvedKernel& resolved);

/// Throws an InputError if a user's kernel of this shape cannot be checked for that operation.
void require_checkable(const ResolvedKernel& resolved, Op op);

/// Whether it is right for a few whole tiles, as its own operation or another.
bool reduces_whole_tiles(const ResolvedKernel& resolved);

/// Why one of a file's several kernels is no reduction; empty if it is one. Without `may_guess`
/// only its accesses decide. With it, so do its name and its result, and it throws as
/// require_checkable does.
std::string why_left_out(const ResolvedKernel& resolved, const std::string& name, bool may_guess);

}  // namespace wf::user
