#include "engine/text/utf8.hpp"

#include <array>
#include <bit>

#include "engine/text/text.hpp"

namespace wf {

std::optional<char32_t> take_character(std::string_view& text) {
  const auto first = static_cast<unsigned char>(text.front());
  const auto length = static_cast<size_t>(std::countl_one(first));
  text.remove_prefix(1);
  if (length == 0) {
    return first;
  }
  if (length == 1 || length > 4 || text.size() < length - 1) {
    return std::nullopt;
  }
  char32_t character = first & (0x7fU >> length);
  for (const char byte : text.substr(0, length - 1)) {
    if (!continues_character(byte)) {
      return std::nullopt;
    }
    character = character << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  constexpr std::array<char32_t, 3> least = {0x80, 0x800, 0x10000};
  const bool surrogate = character >= 0xd800 && character < 0xe000;
  if (character < least[length - 2] || character > 0x10ffff || surrogate) {
    return std::nullopt;
  }
  text.remove_prefix(length - 1);
  return character;
}

}  // namespace wf
