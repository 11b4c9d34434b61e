#pragma once

#include <string>
#include <string_view>

namespace wf {

/// One word of a command that a user is shown, with no control character in it.
std::string shell_word(std::string_view text);

}  // namespace wf
