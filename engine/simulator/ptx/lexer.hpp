#pragma once

#include <cstdint>
#include <string_view>

#include "engine/simulator/ptx/module.hpp"

namespace wf::ptx {

/// Reads PTX one token ahead. A token is a word, a number, a string or one punctuation mark.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  /// Empty at the end.
  std::string_view peek() const { return token_; }
  bool at_number() const;
  bool at_name() const;
  bool at_directive() const { return token_.starts_with('.'); }

  std::string_view next();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view name();
  Operand number();
  std::uint64_t integer(std::uint64_t most);
  void skip_past(std::string_view token);
  /// For directives that end with their line.
  void skip_rest_of(int line);

  int line() const { return line_; }
  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void skip_blanks();
  std::size_t word_end() const;

  std::string_view text_;
  std::size_t position_ = 0;
  std::string_view token_;
  int line_ = 1;
};

}  // namespace wf::ptx
