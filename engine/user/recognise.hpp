// What a user's kernel computes, where that is not the operation that it was launched for.
#pragma once

#include "engine/user/resolve.hpp"

namespace wf::user {

/// The operation, other than its own, that the kernel plainly computes.
std::optional<Op> other_operation(const ResolvedKernel& resolved);

/// The minimum or maximum, if the kernel is named so and adds no elements up. A bug may keep it
/// from plainly computing that.
std::optional<Op> named_operation(const ResolvedKernel& resolved, const std::string& name);

/// Its result on a short whole array, divided by the right one.
std::optional<double> times_the_sum(const ResolvedKernel& resolved);

/// Whether a sum gives the greatest or the least of a few elements, as a faulty comparison would.
bool gives_an_element(const ResolvedKernel& resolved);

/// Throws an InputError if it divides the sum of a whole array by a whole number.
void require_undivided(const ResolvedKernel& resolved);

/// Throws an InputError if its result depends on the elements of a whole array but not on their
/// size.
void require_no_count(const ResolvedKernel& resolved);

/// Throws an InputError if a user's kernel of this shape cannot be checked for that operation.
void require_checkable(const ResolvedKernel& resolved, Op op);

/// A further sentence that names the option for a long output; empty if that cannot help.
std::string advice_on_output(const UserLaunch& config);

/// Whether its accesses are those of a reduction, of more than one element.
bool may_reduce(const ResolvedKernel& resolved);

/// Whether it is right for a few whole tiles, as its own operation or another. For a minimum or
/// a maximum plain numbers decide, since a wrong identity is so common.
bool reduces_whole_tiles(const ResolvedKernel& resolved);

/// A kernel that reads structures, or has several results, may well be right though its first
/// result is no plain reduction. Throws an InputError for such a one, so that it is not accused.
void require_recognised(const ResolvedKernel& resolved);

/// What its name and its result show, if that is a scan, a norm or the like; otherwise empty.
/// `guess_op` is as in RequestedCase.
std::string why_another_algorithm(const ResolvedKernel& resolved, const std::string& name,
                                  bool guess_op);

/// Why one of a file's several kernels is no reduction; empty if it is one. Without `may_guess`
/// only its accesses decide. With it, so do its name and its result, and it throws as
/// require_checkable does.
std::string why_left_out(const ResolvedKernel& resolved, const std::string& name, bool may_guess,
                         bool guess_op);

}  // namespace wf::user
