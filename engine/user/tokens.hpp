// A minimal C++ lexer, enough to find declarations.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wf::user {

/// A name, a number, a quoted literal, "::", "->", or a punctuation character. It points into the
/// source, which must outlive it.
using Token = std::string_view;
using Tokens = std::span<const Token>;

struct Lexed {
  std::vector<Token> code;
  std::vector<std::vector<Token>> directives;  // each without its #
};

/// Whether its first line is a notebook's command, such as `%%writefile sum.cu`.
inline bool is_notebook_cell(std::string_view source) {
  return source.starts_with("%%");
}

/// Leaves out comments, a notebook's command, and what stands under `#if 0`.
Lexed lex(std::string_view source);

/// The #if, #elif or #else lines whose branches are open at that place of the source, outermost
/// first.
std::vector<Tokens> open_conditions(const Lexed& lexed, const char* place);

bool is_name(Token token);
bool has(Tokens tokens, Token wanted);
bool has_one_of(Tokens tokens, std::initializer_list<Token> words);

/// The place of the bracket that closes the one at `open`; the size if none does. Angle brackets
/// count only if it is one.
size_t closing(Tokens tokens, size_t open);

/// The place of the name that stands before `end`, which is not 0, or before its template
/// arguments.
size_t name_before(Tokens tokens, size_t end);

/// Splits at the commas that are outside all brackets.
std::vector<Tokens> split_list(Tokens tokens);

struct Call {
  Tokens before;  // up to the function's name
  std::vector<Tokens> arguments;
};

/// The calls of functions whose names begin so, in their order.
std::vector<Call> calls_in(Tokens tokens, std::string_view start);

/// Of a name such as `reduce<float, 256>`.
std::vector<Tokens> template_arguments_in(Tokens name);

/// With a space between two words, and nowhere else.
std::string spelled(Tokens tokens);

}  // namespace wf::user
