// The template arguments of a user's kernel, from the options, its file's launches and their names.
#pragma once

#include "engine/core/case.hpp"
#include "engine/user/entry.hpp"

namespace wf::user {

/// The place of the template parameter that is its block size, if it has one.
std::optional<size_t> block_parameter(const Entry& entry);

/// Whether --items-per-thread is one of its template arguments.
bool takes_items(const Entry& entry);

/// The template argument on which its launches agree; empty if there is none.
std::string agreed_argument(const Entry& entry, size_t place);

/// As NVRTC takes it. `usual_block` is the size that its file suggests, or 0. Throws an InputError
/// if a template argument cannot be guessed.
std::string name_expression(const Entry& entry, const Case& point, bool type_is_given,
                            uint64_t usual_block);

/// What the first pointer points at in its first explicit instantiation, if it has one.
std::optional<Type> instantiated_type(const Entry& entry);

}  // namespace wf::user
