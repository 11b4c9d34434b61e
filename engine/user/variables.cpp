#include "engine/user/variables.hpp"

#include <algorithm>
#include <array>

#include "engine/user/signature.hpp"

namespace wf::user {
namespace {

constexpr auto storage_words = std::to_array<Token>(
    {"__device__", "__managed__", "__constant__", "static", "extern", "mutable"});

/// A structure with one of these may be no aggregate, or have types that are its own.
constexpr auto class_words = std::to_array<Token>(
    {"private", "protected", "public", "virtual", "static", "typedef", "using", "union", "enum"});

/// With each of the structure's template parameters replaced by its argument.
std::string instantiated(const std::string& type, const Declaration& structure,
                         const std::vector<Tokens>& arguments) {
  std::vector<Token> tokens;
  for (const Token token : lex(type).code) {
    const size_t place = std::ranges::find(structure.template_parameters, token, declared_name) -
                         structure.template_parameters.begin();
    std::ranges::copy(place < arguments.size() ? arguments[place] : Tokens(&token, 1),
                      std::back_inserter(tokens));
  }
  return spelled(tokens);
}

std::vector<Variable> members_in(const Declaration& structure, Token name) {
  const size_t open = structure.head().size();
  const Tokens inside = structure.tokens.subspan(open, closing(structure.tokens, open) - open);
  if (has(structure.head(), ":") ||
      std::ranges::find_first_of(inside, class_words) != inside.end()) {
    return {};
  }
  const Outline body(structure.text_in_braces());
  std::vector<Variable> members;
  for (const Declaration& each : body.declarations()) {
    const std::vector<Variable> found = each.is_function || each.tokens.size() == 1
                                            ? std::vector<Variable>()
                                            : variables_in(each.tokens);
    const bool is_other =
        each.is_function
            ? has(each.names, name) || spelled(each.head()).find("(*") != std::string::npos
            : found.empty() && each.tokens.size() > 1;
    if (is_other || std::ranges::any_of(found, &Variable::is_array)) {
      return {};
    }
    std::ranges::copy(found, std::back_inserter(members));
  }
  return members;
}

}  // namespace

std::vector<Variable> variables_in(Tokens declaration) {
  std::vector<Token> tokens(declaration.begin(), declaration.end() - 1);
  std::erase_if(tokens, [](Token each) { return has(storage_words, each); });
  std::vector<Variable> variables;
  std::string base;
  for (const Tokens part : split_list(Tokens(tokens.begin(), std::ranges::find(tokens, "{")))) {
    const auto end = std::ranges::find_if(part, [](Token t) { return t == "=" || t == "["; });
    const Tokens head(part.begin(), end);
    if (head.size() < (base.empty() ? 2 : 1) || !is_name(head.back()) || has(head, "(") ||
        has(head, ":") || has(head, "struct") || std::ranges::count(part, "[") > 1) {
      return {};
    }
    const auto stars =
        base.empty() ? std::min(std::ranges::find(head, "*"), end - 1) : part.begin();
    base = base.empty() ? spelled({part.begin(), stars}) : base;
    const bool is_array = end != part.end() && *end == "[";
    variables.push_back({base + spelled({stars, end - 1}) + (is_array ? "*" : ""), head.back(),
                         is_array || has(head, "*"), is_array});
  }
  return variables;
}

std::vector<Variable> members_of(const Outline& outline, Tokens type) {
  const Token name = type.empty() ? "" : type[name_before(type, type.size())];
  const std::vector<Tokens> arguments = template_arguments_in(type);
  for (const Declaration& each : outline.declarations()) {
    if (!each.is_function && has(each.head(), "struct") && has(each.names, name) &&
        each.head().size() < each.tokens.size() &&
        each.template_parameters.size() == arguments.size()) {
      std::vector<Variable> members = members_in(each, name);
      for (Variable& member : members) {
        member.type = instantiated(member.type, each, arguments);
      }
      return members;
    }
  }
  return {};
}

std::vector<Variable> constants_set_by_host(const SourceFile& file) {
  std::vector<Variable> found;
  for (const Declaration& each : file.outline().declarations()) {
    if (!each.is_function && has(each.tokens, "__constant__") && !has(each.tokens, "=")) {
      std::ranges::copy_if(variables_in(each.tokens), std::back_inserter(found),
                           [&](const Variable& variable) {
                             return !variable.is_pointer && parse_parameter(variable.type).type &&
                                    file.fills(variable.name);
                           });
    }
  }
  return found;
}

std::optional<int64_t> copied_value(const SourceFile& file, const Variable& variable) {
  std::vector<std::optional<int64_t>> values;
  for (const Declaration& each : file.outline().declarations()) {
    for (const auto& [before, list] : calls_in(each.tokens, "cudaMemcpyToSymbol")) {
      if (list.size() < 2 || spelled(list[0]) != variable.name) {
        continue;
      }
      // One that is named more than once may have changed.
      const bool is_known =
          list[1].size() == 2 && list[1][0] == "&" && std::ranges::count(before, list[1][1]) <= 1;
      const Place place{.before = before, .is_float = parse_parameter(variable.type).is_float};
      values.push_back(is_known ? file.constants().value(list[1].last(1), place) : std::nullopt);
    }
  }
  return values.size() == 1 ? values[0] : std::nullopt;
}

}  // namespace wf::user
