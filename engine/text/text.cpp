#include "engine/text/text.hpp"

#include <locale>

#include <fmt/core.h>

namespace wf {
namespace {

/// The controls of both ranges (a terminal reads U+009B as the start of an escape), the separators
/// of lines, and the marks that turn the direction of the text after them.
bool steers(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x61c || c == 0x200e || c == 0x200f ||
         (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/// Takes one character off the front of text that is not empty. Where the bytes there are not
/// UTF-8, takes one of them and gives nothing.
std::optional<char32_t> take_character(std::string_view& text) {
  using Utf8 = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  static const Utf8& utf8 = std::use_facet<Utf8>(std::locale::classic());
  const auto* first = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* next = first;
  char32_t character = 0;
  char32_t* end = &character;
  std::mbstate_t state{};
  utf8.in(state, first, first + text.size(), next, &character, &character + 1, end);
  text.remove_prefix(std::max<size_t>(next - first, 1));
  const bool surrogate = character >= 0xd800 && character < 0xe000;  // GCC 12 lets them through
  return next == first || surrogate ? std::nullopt : std::optional(character);
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') {
      c = static_cast<char>(c - 'A' + 'a');
    }
  }
  return lower;
}

std::string capitalised(std::string_view text) {
  std::string result(text);
  if (!result.empty() && result[0] >= 'a' && result[0] <= 'z') {
    result[0] = static_cast<char>(result[0] - 'a' + 'A');
  }
  return result;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  if (trim(text).empty()) {
    return pieces;
  }
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(trim(text.substr(0, end)));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(trim(text));
  return pieces;
}

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const std::string_view before = text;
    const auto character = take_character(text);
    if (character == U'\n' || character == U'\r' || character == U'\t') {
      safe += ' ';
    } else {
      safe +=
          !character || steers(*character) ? "?" : before.substr(0, before.size() - text.size());
    }
  }
  return safe;
}

std::string quote(std::string_view text) {
  size_t length = 200;
  if (text.size() <= length) {
    return "'" + printable(text) + "'";
  }
  while (length > 0 && continues_character(text[length])) {
    --length;
  }
  return "'" + printable(text.substr(0, length)) + "...'";
}

void append(std::string& list, std::string_view separator, std::string_view piece) {
  if (!list.empty() && !piece.empty()) {
    list += separator;
  }
  list += piece;
}

}  // namespace wf
