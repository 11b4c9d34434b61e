// Users' .cu and .py files. Reading one compiles nothing, and runs nothing.
#pragma once

#include <functional>

#include "engine/core/user_kernel.hpp"

namespace wf {

/// Whether the file at this path may be read as a header. An empty filter allows all.
using HeaderFilter = std::function<bool(const std::string&)>;

/// By its ending.
bool names_header(const std::string& path);

/// With plain line ends and spaces, and no byte-order mark. Throws an InputError.
std::string read_source_file(const std::string& path);

/// The kernel of this text, named after the path, with the files beside it that it includes. The
/// path itself need not exist. Throws an InputError.
UserKernel user_kernel_of(std::string source, const std::string& path,
                          const HeaderFilter& allows = {});

/// From "FILE.py" or "FILE.py:FUNCTION". Throws an InputError.
UserKernel read_python_function(const std::string& text);

/// Before a header's name, it asks for that header from anywhere in the source's Git repository.
inline constexpr std::string_view in_repository = "**/";
/// In place of a header's name, it asks for the file beside the source that includes the source.
inline constexpr std::string_view including_file = "*";
/// Before a kernel's name, it asks for the file beside the source that launches that kernel.
inline constexpr std::string_view launching_file = "<<<";

/// Adds those of these headers that its search path has, and all that they include. False if it
/// has none. With a filter, it takes only plain names. Throws an InputError.
bool add_headers(UserKernel& kernel, const std::vector<std::string>& names,
                 const HeaderFilter& allows = {});

}  // namespace wf
