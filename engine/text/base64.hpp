#pragma once

#include <string>
#include <string_view>

namespace wf {

std::string to_base64(std::string_view bytes);

/// Throws an InputError.
std::string from_base64(std::string_view text);

}  // namespace wf
