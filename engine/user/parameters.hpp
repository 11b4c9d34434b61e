// Gives a value to whatever a name stands for in a user's source.
#pragma once

#include "engine/core/user_kernel.hpp"

namespace wf::user {

/// The name is a parameter or template parameter of a kernel, as for --arg; or a macro, as for -D.
/// A constant that the file fixes, which -D could not change, is changed in the text. Throws an
/// InputError if the source does not have the name.
UserKernel with_parameter(const UserKernel& kernel, const std::string& name,
                          const std::string& value);

}  // namespace wf::user
