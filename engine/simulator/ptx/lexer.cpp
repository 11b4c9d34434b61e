#include "engine/simulator/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <string>

#include <fmt/core.h>

namespace wf::ptx {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%';
}

template <typename Number, typename Format>
bool read_whole(std::string_view digits, Number& value, Format format) {
  const auto [stop, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, format);
  return error == std::errc{} && stop == digits.data() + digits.size();
}

bool read_number(std::string_view text, Operand& number) {
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  if (prefix == 'f' || prefix == 'd') {
    number.kind = prefix == 'f' ? Operand::Kind::f32 : Operand::Kind::f64;
    return text.size() == (prefix == 'f' ? 10 : 18) && read_whole(text.substr(2), number.bits, 16);
  }
  if (text.ends_with('U')) {
    text.remove_suffix(1);
  }
  if (prefix == 'x' || prefix == 'b') {
    return read_whole(text.substr(2), number.bits, prefix == 'x' ? 16 : 2);
  }
  if (text.find_first_of(".eE") == std::string_view::npos) {
    return read_whole(text, number.bits, text[0] == '0' ? 8 : 10);
  }
  double value = 0;
  const bool valid = read_whole(text, value, std::chars_format::general);
  number.kind = Operand::Kind::f64;
  number.bits = std::bit_cast<std::uint64_t>(value);
  return valid;
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
  next();
}

bool Lexer::at_number() const {
  return !token_.empty() && is_digit(token_[0]);
}

bool Lexer::at_name() const {
  return !token_.empty() && starts_name(token_[0]);
}

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    const std::string_view rest = text_.substr(position_);
    std::size_t length = 1;
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else if (static_cast<unsigned char>(rest[0]) > ' ') {
      return;
    }
    line_ += static_cast<int>(std::ranges::count(rest.substr(0, length), '\n'));
    position_ += length;
  }
}

std::size_t Lexer::word_end() const {
  const char first = text_[position_];
  std::size_t end = position_ + 1;
  while (end < text_.size()) {
    const char c = text_[end];
    // A dot ends a directive, as in ".reg.b32", but belongs to an opcode, a number or "%tid.x".
    const bool dot = c == '.' && first != '.';
    const bool exponent_sign = (c == '-' || c == '+') && is_digit(first) &&
                               (text_[end - 1] | 0x20) == 'e' &&
                               text_.substr(position_, end - position_).find('.') != text_.npos;
    if (text_.substr(end, 2) == "::") {
      end += 2;
    } else if ((starts_name(c) && c != '%') || is_digit(c) || dot || exponent_sign) {
      ++end;
    } else {
      break;
    }
  }
  return end;
}

std::string_view Lexer::next() {
  const std::string_view current = token_;
  skip_blanks();
  std::size_t end = position_;
  if (position_ < text_.size()) {
    const char first = text_[position_];
    if (first == '"') {
      end = std::min(text_.find_first_of("\"\n", position_ + 1), text_.size() - 1) + 1;
    } else {
      end = starts_name(first) || is_digit(first) || first == '.' ? word_end() : position_ + 1;
    }
  }
  token_ = text_.substr(position_, end - position_);
  position_ = end;
  return current;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) {
    return false;
  }
  next();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) {
    fail(fmt::format("'{}'", token));
  }
}

std::string_view Lexer::name() {
  if (!at_name()) {
    fail("a name");
  }
  return next();
}

Operand Lexer::number() {
  Operand number;
  if (!at_number() || !read_number(token_, number)) {
    fail("a number");
  }
  next();
  return number;
}

std::uint64_t Lexer::integer(std::uint64_t most) {
  Operand number;
  if (!at_number() || !read_number(token_, number) || number.kind != Operand::Kind::integer ||
      number.bits > most) {
    fail(fmt::format("a whole number up to {}", most));
  }
  next();
  return number.bits;
}

void Lexer::skip_past(std::string_view token) {
  while (!token_.empty() && token_ != token) {
    next();
  }
  expect(token);
}

void Lexer::skip_rest_of(int line) {
  while (!token_.empty() && line_ == line) {
    next();
  }
}

void Lexer::fail(std::string_view expected) const {
  std::string found(token_.substr(0, 40));
  std::ranges::replace_if(found, [](char c) { return c < ' ' || c > '~'; }, '?');
  throw SyntaxError(fmt::format("line {} of the PTX: expected {}, found {}", line_, expected,
                                found.empty() ? "the end" : "'" + found + "'"));
}

}  // namespace wf::ptx
