#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <vector>

#include <iconv.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// Empty unless iconv can read all of the bytes in that encoding.
std::optional<std::string> read_as(const char* encoding, std::string& bytes) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return std::nullopt;
  }
  std::string text;
  text.reserve(bytes.size());
  char* in = bytes.data();
  size_t left = bytes.size();
  for (bool more = true; more;) {
    std::array<char, 1 << 14> piece;
    char* out = piece.data();
    size_t room = piece.size();
    more = iconv(converter, &in, &left, &out, &room) == SIZE_MAX && errno == E2BIG;
    text.append(piece.data(), out);
  }
  iconv_close(converter);
  // UTF-16 that was cut short may end in half a character.
  return left == 0 || (errno == EINVAL && std::string_view(encoding) == "UTF-16")
             ? std::optional(std::move(text))
             : std::nullopt;
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) {
    return bytes;
  }
  const bool wide = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  // Any bytes at all are ISO-8859-1.
  for (const char* encoding :
       wide ? std::vector{"UTF-16"} : std::vector{"UTF-8", "CP1252", "ISO-8859-1"}) {
    if (auto text = read_as(encoding, bytes)) {
      return std::move(text->erase(0, text->starts_with("\ufeff") ? 3 : 0));
    }
  }
  throw InputError("it cannot be read as UTF-16; save it as UTF-8");
}

}  // namespace wf
