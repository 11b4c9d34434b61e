#pragma once

#include <optional>
#include <string_view>

namespace wf {

/// Takes one character off the front of text that is not empty. Where the bytes there are not
/// UTF-8, takes one of them and gives nothing.
std::optional<char32_t> take_character(std::string_view& text);

}  // namespace wf
