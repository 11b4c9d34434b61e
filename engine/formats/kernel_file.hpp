// Users' .cu and .py files. Reading one compiles nothing, and runs nothing.
#pragma once

#include "engine/core/user_kernel.hpp"

namespace wf {

/// With plain line ends and spaces, and no byte-order mark. Throws an InputError.
std::string read_source_file(const std::string& path);

/// The kernel of this text, named after the path, with the files beside it that it includes. The
/// path itself need not exist. Throws an InputError.
UserKernel user_kernel_of(std::string source, const std::string& path);

/// From "FILE.py" or "FILE.py:FUNCTION". Throws an InputError.
UserKernel read_python_function(const std::string& text);

/// Adds those of these headers that its search path has, and all that they include. False if it
/// has none. Throws an InputError.
bool add_headers(UserKernel& kernel, const std::vector<std::string>& names);

}  // namespace wf
