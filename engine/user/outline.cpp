#include "engine/user/outline.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "engine/text/text.hpp"

namespace wf::user {
namespace {

/// Words whose parentheses are no parameter list.
constexpr auto attributes =
    std::to_array<Token>({"__launch_bounds__", "__align__", "alignas", "__attribute__", "decltype",
                          "__cluster_dims__", "__maxnreg__", "noexcept", "requires", "sizeof"});
constexpr auto after_a_name = std::to_array<Token>({"(", "=", ",", ";", "[", "{", "<", ":"});
constexpr auto before_a_body = std::to_array<Token>({")", "const", "noexcept", "try"});

/// Reads one declaration from the start of the tokens.
class Reader {
 public:
  explicit Reader(Tokens tokens) : tokens_(tokens) {}

  /// Empty if it has no end.
  std::optional<Declaration> read() {
    if (tokens_.size() > 1 && tokens_[0] == "template" && tokens_[1] == "<") {
      at_ = 1;
      found_.is_template = true;
      found_.template_parameters = split_list(inside());
      ++at_;
    }
    for (; at_ < tokens_.size() && tokens_[at_] != "}" && tokens_[at_] != ")"; ++at_) {
      if (take(tokens_[at_]) && at_ < tokens_.size()) {
        found_.tokens = tokens_.first(at_ + 1);
        return std::move(found_);
      }
    }
    // The last thing in a scope may be a macro with no semicolon.
    const bool is_macro = at_ > 0 && at_ <= tokens_.size() && tokens_[at_ - 1] == ")" &&
                          tokens_[1] == "(" && (at_ == tokens_.size() || tokens_[at_] == "}");
    found_.tokens = tokens_.first(is_macro ? at_ : 0);
    return is_macro ? std::optional(std::move(found_)) : std::nullopt;
  }

 private:
  /// Moves to the bracket that closes the present one.
  Tokens inside() {
    const size_t first = at_ + 1;
    at_ = closing(tokens_, at_);
    return tokens_.subspan(first, at_ - first);
  }

  /// True at the end of the declaration.
  bool take(Token token) {
    const Token before = at_ > 0 ? tokens_[at_ - 1] : ";";
    const bool in_type = !initialised_ && !found_.is_function;
    if (!found_.is_function && has(after_a_name, token) && is_name(before) &&
        !has(attributes, before) && (!initialised_ || token == "=")) {
      found_.names.push_back(before);
    }
    if (token == "(" && in_type && !has(attributes, before)) {
      found_.is_function = true;
      found_.parameters = split_list(inside());
    } else if (token == "{") {
      found_.has_body = found_.is_function && (trailing_type_ || has(before_a_body, before));
      inside();
    } else if (token == "(" || token == "[" || (token == "<" && in_type)) {
      inside();
    }
    found_.is_function = found_.is_function || token == "operator";
    initialised_ = initialised_ || (token == "=" && !found_.is_function);
    trailing_type_ = trailing_type_ || token == "->";
    return token == ";" || found_.has_body;
  }

  Tokens tokens_;
  size_t at_ = 0;
  Declaration found_;
  bool initialised_ = false;
  bool trailing_type_ = false;
};

/// The tokens before the brace of a namespace or of `extern "C"`; none if they start otherwise.
Tokens scope_opening(Tokens tokens) {
  const auto brace = std::ranges::find_if(tokens, [](Token t) { return t == "{" || t == ";"; });
  const Tokens head(tokens.begin(), brace);
  const bool linkage = head.size() == 2 && head[0] == "extern" && head[1].starts_with('"');
  const bool opens = linkage || has(head, "namespace");
  return brace != tokens.end() && *brace == "{" && opens ? head : Tokens();
}

}  // namespace

Tokens Declaration::head() const {
  return {tokens.begin(), std::ranges::find(tokens, "{")};
}

std::string_view Declaration::text_in_braces() const {
  const size_t open = head().size();
  return {tokens[open].end(), tokens[closing(tokens, open)].begin()};
}

Token declared_name(Tokens parameter) {
  const auto end = std::ranges::find(parameter, "=");
  return end == parameter.begin() ? "" : end[-1];
}

Tokens default_of(Tokens parameter) {
  const auto sign = std::ranges::find(parameter, "=");
  return sign == parameter.end() ? Tokens() : Tokens(sign + 1, parameter.end());
}

std::string parameter_types(const Declaration& function) {
  const auto type_of = [](Tokens parameter) {
    const auto end = std::ranges::find_if(parameter, [](Token t) { return t == "=" || t == "["; });
    const bool has_name = end - parameter.begin() > 1 && is_name(end[-1]);
    return spelled({parameter.begin(), end - (has_name ? 1 : 0)}) +
           (has(parameter, "[") ? "*" : "");
  };
  return '(' + join(function.parameters, ",", type_of) + ')';
}

Outline::Outline(std::string_view source) : lexed_(lex(source)) {
  for (const Tokens directive : lexed_.directives) {
    if (directive.size() >= 2 && directive[0] == "define") {
      macros_.emplace(directive[1], directive.subspan(2));
    }
  }
  std::vector<std::string> scopes;
  for (Tokens rest = lexed_.code; !rest.empty() && balanced();) {
    if (rest[0] == "}" && !scopes.empty()) {
      scopes.pop_back();
      rest = rest.subspan(1);
    } else if (const Tokens head = scope_opening(rest); !head.empty()) {
      const bool named = head[0] == "namespace" && head.size() > 1;
      scopes.push_back(named ? spelled(head.subspan(1)) + "::" : "");
      rest = rest.subspan(head.size() + 1);
    } else if (auto declaration = Reader(rest).read()) {
      declaration->scope = join(scopes, "", std::identity());
      rest = rest.subspan(declaration->tokens.size());
      declarations_.push_back(std::move(*declaration));
    } else {
      unread_ = rest[0].data();
    }
  }
  if (balanced() && !scopes.empty()) {
    unread_ = lexed_.code.back().data();
  }
}

std::vector<std::string> Outline::includes() const {
  std::vector<std::string> names;
  for (const Tokens directive : lexed_.directives) {
    const bool includes = directive.size() >= 2 && directive[0] == "include";
    if (const std::string name = includes ? spelled(directive.subspan(1)) : "";
        name.size() > 2 && (name[0] == '<' || name[0] == '"')) {
      names.push_back(name.substr(1, name.size() - 2));
    }
  }
  return names;
}

std::vector<const Declaration*> Outline::kernels() const {
  std::vector<const Declaration*> found;
  for (const Declaration& declaration : declarations_) {
    const bool specialises = declaration.is_template && declaration.template_parameters.empty();
    if (declaration.has_body && !specialises && !declaration.names.empty() &&
        mentions(declaration.head(), "__global__")) {
      found.push_back(&declaration);
    }
  }
  return found;
}

std::vector<std::string> Outline::undefined_conditions(const Declaration& declaration) const {
  std::vector<std::string> names;
  for (const Tokens line : open_conditions(lexed_, declaration.tokens[0].begin())) {
    const bool is_call = line.size() == 5 && line[1] == "defined";
    const Token name = is_call ? line[3] : line.size() == 2 && line[0] != "ifndef" ? line[1] : "";
    if (!name.empty() && name[0] != '_' && is_name(name) && !macros_.contains(name)) {
      names.emplace_back(name);
    }
  }
  return names;
}

bool Outline::mentions(Tokens tokens, Token word) const {
  std::set<Token> seen;
  for (std::vector<Token> waiting(tokens.begin(), tokens.end()); !waiting.empty();) {
    const Token token = waiting.back();
    waiting.pop_back();
    if (token == word) {
      return true;
    }
    auto [macro, end] = macros_.equal_range(token);
    for (const bool is_new = macro != end && seen.insert(token).second; is_new && macro != end;
         ++macro) {
      waiting.insert(waiting.end(), macro->second.begin(), macro->second.end());
    }
  }
  return false;
}

}  // namespace wf::user
