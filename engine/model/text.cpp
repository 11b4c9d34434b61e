#include "engine/model/text.hpp"

namespace wf {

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
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // U+0080 to U+009F are controls too: a terminal reads U+009B as the start of an escape.
    const bool c1_control =
        byte == 0xc2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xa0;
    i += c1_control ? 1 : 0;
    if (byte == '\n' || byte == '\r' || byte == '\t') {
      safe += ' ';
    } else {
      safe += byte < 0x20 || byte == 0x7f || c1_control ? '?' : text[i];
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
