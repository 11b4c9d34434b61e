// Small string helpers. None depends on the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wf {

/// Whether this byte of UTF-8 is any but the first of its character.
constexpr bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80;
}

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string capitalised(std::string_view text);

/// "1 point", "3 points".
std::string counted(size_t count, std::string_view noun);

/// The trimmed pieces between separators; none if the text is blank.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Replaces control characters, so that text from a file cannot steer a terminal.
std::string printable(std::string_view text);

/// A user's text as a message cites it: printable, in quotes, and cut if it is long.
std::string quote(std::string_view text);

/// Adds a piece to a list, after the separator unless it is the first. Ignores an empty piece.
void append(std::string& list, std::string_view separator, std::string_view piece);

template <class Range, class Spell>
std::string join(const Range& items, std::string_view separator, Spell spell) {
  std::string list;
  for (const auto& item : items) {
    append(list, separator, spell(item));
  }
  return list;
}

/// The first items, for a list that must stay short.
template <class Range>
auto at_most(const Range& items, size_t count) {
  return std::span(items).first(std::min(std::size(items), count));
}

/// The number that the text is, if it is that and nothing more.
template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

/// A file's bytes as UTF-8 with no byte-order mark. They may be UTF-8, UTF-16 with that mark, as
/// PowerShell writes, or Windows-1252, as Excel's plain CSV is. Throws an InputError.
std::string decode_text(std::string bytes);

/// One word of a command that a user is shown, with no control character in it.
std::string shell_word(std::string_view text);

}  // namespace wf
