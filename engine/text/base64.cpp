#include "engine/text/base64.hpp"

#include <array>
#include <cstdint>

#include "engine/text/errors.hpp"

namespace wf {
namespace {

constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr auto base64_values = [] {
  std::array<uint8_t, 256> values{};
  values.fill(64);
  for (uint8_t value = 0; value < 64; ++value) {
    values.at(static_cast<uint8_t>(base64_digits[value])) = value;
  }
  return values;
}();

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  uint32_t held = 0;
  unsigned bits = 0;
  for (const char byte : bytes) {
    held = held << 8U | static_cast<uint8_t>(byte);
    for (bits += 8; bits >= 6; bits -= 6) {
      text += base64_digits[held >> (bits - 6) & 63U];
    }
  }
  if (bits > 0) {
    text += base64_digits[held << (6 - bits) & 63U];
    text.append((6 - bits) / 2, '=');
  }
  return text;
}

std::string from_base64(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  uint32_t held = 0;
  unsigned bits = 0;
  for (const char digit : text.substr(0, text.find_last_not_of('=') + 1)) {
    const uint8_t value = base64_values[static_cast<uint8_t>(digit)];
    if (value == 64) {
      throw InputError("the data is not Base64");
    }
    held = held << 6U | value;
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      bytes += static_cast<char>(held >> bits);
    }
  }
  return bytes;
}

}  // namespace wf
