#include "engine/user/tokens.hpp"

#include <algorithm>
#include <utility>

namespace wf::user {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool in_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         static_cast<unsigned char>(c) >= 0x80;
}

size_t length_through(std::string_view text, std::string_view end, size_t from) {
  const size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

/// The length of the comment, line continuation or white space at the start; 0 if there is none.
size_t gap_length(std::string_view text) {
  if (text.starts_with("//")) {
    size_t end = text.find('\n');
    // A backslash at the end of the line continues the comment.
    while (end != text.npos &&
           (text.substr(0, end).ends_with('\\') || text.substr(0, end).ends_with("\\\r"))) {
      end = text.find('\n', end + 1);
    }
    return std::min(end, text.size());
  }
  if (text.starts_with("/*")) {
    return length_through(text, "*/", 2);
  }
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) {
    return text.find('\n') + 1;
  }
  return text[0] != '\n' && static_cast<unsigned char>(text[0]) <= ' ' ? 1 : 0;
}

size_t token_length(std::string_view text) {
  size_t length = 1;
  if (text.starts_with("R\"")) {
    const std::string end = ')' + std::string(text.substr(2, text.find('(') - 2)) + '"';
    length = length_through(text, end, 2);
  } else if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n') {
      length += text[length] == '\\' ? 2 : 1;
    }
    length += length < text.size() && text[length] == text[0] ? 1 : 0;
  } else if (in_word(text[0])) {
    // An apostrophe may be a digit separator.
    while (length < text.size() &&
           (in_word(text[length]) || (is_digit(text[0]) && text[length] == '\''))) {
      ++length;
    }
  } else if (text.starts_with("::") || text.starts_with("->")) {
    length = 2;
  }
  return std::min(length, text.size());
}

/// How many conditions deep the text is within an `#if 0`, after this directive.
int depth_after(Tokens directive, int depth) {
  const Token word = directive.empty() ? "" : directive[0];
  if (depth == 0) {
    return word == "if" && directive.size() == 2 && directive[1] == "0" ? 1 : 0;
  }
  const bool ends = word == "endif" || (depth == 1 && word.starts_with("el"));
  return depth + int{word.starts_with("if")} - int{ends};
}

}  // namespace

Lexed lex(std::string_view source) {
  Lexed lexed;
  bool line_is_new = true;
  bool in_directive = false;
  int disabled = 0;
  source.remove_prefix(is_notebook_cell(source) ? length_through(source, "\n", 0) : 0);
  for (size_t length = 0; !source.empty(); source.remove_prefix(length)) {
    if (length = gap_length(source); length > 0) {
      continue;
    }
    length = token_length(source);
    if (source[0] == '\n') {
      if (std::exchange(in_directive, false)) {
        disabled = depth_after(lexed.directives.back(), disabled);
        lexed.directives.resize(lexed.directives.size() - (disabled > 0 ? 1 : 0));
      }
    } else if (source[0] == '#' && line_is_new) {
      in_directive = true;
      lexed.directives.emplace_back();
    } else if (in_directive || disabled == 0) {
      (in_directive ? lexed.directives.back() : lexed.code).push_back(source.substr(0, length));
    }
    line_is_new = source[0] == '\n';
  }
  return lexed;
}

std::vector<Tokens> open_conditions(const Lexed& lexed, const char* place) {
  std::vector<Tokens> open;
  for (const Tokens line : lexed.directives) {
    if (line.empty() || line[0].data() > place) {
      continue;
    }
    if (!open.empty() && (line[0] == "endif" || line[0].starts_with("el"))) {
      open.pop_back();
    }
    if (line[0].starts_with("if") || line[0].starts_with("el")) {
      open.push_back(line);
    }
  }
  return open;
}

bool is_name(Token token) {
  return in_word(token[0]) && !is_digit(token[0]) && !token.starts_with("R\"");
}

bool has(Tokens tokens, Token wanted) {
  return std::ranges::find(tokens, wanted) != tokens.end();
}

bool has_one_of(Tokens tokens, std::initializer_list<Token> words) {
  return std::ranges::find_first_of(tokens, words) != tokens.end();
}

size_t closing(Tokens tokens, size_t open) {
  const bool angled = tokens[open] == "<";
  int depth = 0;
  int angles = 0;
  for (size_t at = open; at < tokens.size(); ++at) {
    const Token token = tokens[at];
    depth += int{token == "(" || token == "[" || token == "{"};
    depth -= int{token == ")" || token == "]" || token == "}"};
    angles += angled && depth == 0 ? int{token == "<"} - int{token == ">"} : 0;
    if (depth < 0 || (depth == 0 && token == ";")) {
      break;
    }
    if (depth == 0 && angles == 0) {
      return at;
    }
  }
  return tokens.size();
}

size_t name_before(Tokens tokens, size_t end) {
  size_t at = end - 1;
  for (int depth = 0; at > 0 && (depth > 0 || tokens[at] == ">"); --at) {
    depth += int{tokens[at] == ">"} - int{tokens[at] == "<"};
  }
  return at;
}

std::vector<Tokens> split_list(Tokens tokens) {
  std::vector<Tokens> parts;
  size_t start = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == ",") {
      parts.push_back(tokens.subspan(start, at - start));
      start = at + 1;
    } else if (has_one_of(tokens.subspan(at, 1), {"(", "<", "{"})) {
      const size_t end = closing(tokens, at);
      at = end < tokens.size() ? end : at;
    }
  }
  if (start < tokens.size()) {
    parts.push_back(tokens.subspan(start));
  }
  return parts;
}

std::vector<Call> calls_in(Tokens tokens, std::string_view start) {
  std::vector<Call> calls;
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (tokens[at].starts_with(start) && tokens[at + 1] == "(") {
      calls.push_back(
          {tokens.first(at), split_list(tokens.subspan(at + 2, closing(tokens, at + 1) - at - 2))});
    }
  }
  return calls;
}

std::vector<Tokens> template_arguments_in(Tokens name) {
  const auto open = std::ranges::find(name, "<");
  return split_list(name.end() - open > 1 ? Tokens(open + 1, name.end() - 1) : Tokens());
}

std::string spelled(Tokens tokens) {
  std::string text;
  for (const Token token : tokens) {
    text += !text.empty() && in_word(text.back()) && in_word(token[0]) ? " " : "";
    text += token;
  }
  return text;
}

}  // namespace wf::user
