
#include <algorithm>

#include <fmt/core.h>

#include "engine/text/text.hpp"

namespace wf {
namespace {

bool is_plain(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("-_./:,=+@").find(c) != std::string_view::npos;
}

}  // namespace

std::string shell_word(std::string_view text) {
  // To zsh, a leading = asks for a program's path.
  if (!text.empty() && text[0] != '=' && std::ranges::all_of(text, is_plain)) {
    return std::string(text);
  }
  // A text box or the clipboard would turn a no-break space into a plain one.
  const bool as_is = printable(text) == text && text.find("\u00a0") == std::string_view::npos;
  std::string word = as_is ? "'" : "$'";
  for (const char c : text) {
    if (as_is) {
      word += c == '\'' ? R"('\'')" : std::string(1, c);
    } else {
      word +=
          is_plain(c) ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return word + "'";
}

}  // namespace wf
