#include "engine/user/adapt_source.hpp"

#include <algorithm>

#include "engine/text/text.hpp"
#include "engine/user/adapt_parameters.hpp"
#include "engine/user/printed_result.hpp"
#include "engine/user/variables.hpp"

namespace wf::user {
namespace {

/// `({ a; b; })` becomes `([&] { a; return b; }())`.
void add_lambdas(Tokens tokens, std::vector<Edit>& edits) {
  for (size_t open = 1; open < tokens.size(); ++open) {
    // After a name, the braces are the argument of a macro.
    const bool opens = tokens[open] == "{" && tokens[open - 1] == "(" &&
                       (open == 1 || !is_name(tokens[open - 2]) || tokens[open - 2] == "return");
    const size_t close = opens ? closing(tokens, open) : 0;
    if (close == 0 || close == tokens.size() || tokens[close - 1] != ";" ||
        has_one_of(tokens.subspan(open, close - open), {"return", "goto"})) {
      continue;
    }
    size_t last = close - 1;
    while (!has_one_of(tokens.subspan(last - 1, 1), {";", "{", "}"})) {
      --last;
    }
    edits.push_back({tokens.subspan(open, 1), "[&] {"});
    // A loop's head has semicolons too.
    const Tokens statement = tokens.subspan(last, close - last);
    if (!has_one_of(statement, {"if", "else", "while"}) &&
        std::ranges::count(statement, "(") == std::ranges::count(statement, ")")) {
      edits.push_back({tokens.subspan(last, 1), "return " + std::string(tokens[last])});
    }
    edits.push_back({tokens.subspan(close, 1), "}()"});
  }
}

/// Only the host would notice the difference. An array may be too large to keep.
void make_unmanaged(const Declaration& variable, std::vector<Edit>& edits) {
  const auto word = std::ranges::find(variable.tokens, "__managed__");
  if (word != variable.tokens.end() && !variable.is_function && !has(variable.tokens, "[")) {
    edits.push_back({{word, 1}, has(variable.tokens, "__device__") ? "" : "__device__"});
  }
}

/// nvcc ignores it on a parameter, and NVRTC refuses it.
void drop_shared_parameters(const Declaration& function, std::vector<Edit>& edits) {
  for (const Tokens each : function.has_body ? function.parameters : std::vector<Tokens>()) {
    if (const auto word = std::ranges::find(each, "__shared__"); word != each.end()) {
      edits.push_back({{word, 1}, ""});
    }
  }
}

/// That very token, where it stands in its declaration.
Tokens tokens_of(const Outline& outline, Token token) {
  for (const Declaration& each : outline.declarations()) {
    if (const auto found = std::ranges::find(each.tokens, token.data(), &Token::data);
        found != each.tokens.end()) {
      return {found, 1};
    }
  }
  return {};
}

}  // namespace

std::string AdaptedSource::note_on(const std::string& entry) const {
  const std::vector<Token> names = lex(entry).code;
  std::string text;
  for (const auto& [name, note] : notes) {
    append(text, " ", has(names, name) ? note : "");
  }
  return text;
}

AdaptedSource adapt_source(const UserKernel& kernel, bool changes_parameters) {
  const SourceFile file(kernel);
  AdaptedSource adapted;
  std::vector<Edit> edits;
  ChangedArguments arguments;
  for (const auto& [name, body] : file.outline().macros()) {
    add_lambdas(body, edits);
  }
  for (const Declaration& each : file.outline().declarations()) {
    add_lambdas(each.tokens, edits);
    make_unmanaged(each, edits);
    drop_shared_parameters(each, edits);
  }
  if (changes_parameters) {
    for (const Variable& each : constants_set_by_host(file)) {
      if (const auto value = copied_value(file, each)) {
        edits.push_back({tokens_of(file.outline(), each.name),
                         std::string(each.name) + " = " + std::to_string(*value)});
      }
    }
    for (const Declaration* each : file.outline().kernels()) {
      std::string note = adapt_parameters(file, *each, edits, arguments);
      if (note.empty() && add_up_printed(file.outline(), *each, edits)) {
        note = "It only prints its results, so an atomicAdd of them takes the place of its printf.";
      }
      adapted.notes.try_emplace(std::string(each->names.back()), note);
    }
  }
  adapted.kernel = file.with_edits(std::move(edits));
  std::erase_if(adapted.kernel.arguments, [&](const std::string& each) {
    return std::ranges::count(arguments.dropped, each.substr(0, each.find('='))) > 0;
  });
  std::ranges::copy(arguments.added, std::back_inserter(adapted.kernel.arguments));
  return adapted;
}

}  // namespace wf::user
