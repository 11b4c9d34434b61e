#include "engine/user/computed_arguments.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {
namespace {

/// A number is none, nor is a word that the file does not know, such as `lowest`.
bool is_expression(const SourceFile& file, std::string_view value) {
  const std::vector<Token> tokens = lex(value).code;
  if (tokens.size() != 1) {
    return !tokens.empty() &&
           !whole_text_as<double>(value.substr(
               0, value.size() - (value.ends_with("nf") || !value.ends_with('f') ? 0 : 1)));
  }
  return !has_one_of(tokens, {"n", "max", "lowest"}) &&
         (file.constants().all().contains(value) ||
          std::ranges::any_of(file.outline().declarations(), [&](const Declaration& each) {
            return has(each.head(), "enum") && is_name(value) && has(each.tokens, value);
          }));
}

/// What the pointer or array points at, without `const`.
std::string element_type(Tokens parameter, Token name) {
  std::vector<Token> type(parameter.begin(), std::ranges::find_if(parameter, [&](Token each) {
                            return each == "*" || each == name;
                          }));
  std::erase_if(type, [](Token each) { return each == "const" || each == "volatile"; });
  return spelled(type);
}

/// An object that can be read like a pointer. The statements give its element `i`.
std::string array_of(Token name, const std::string& type, const std::string& statements) {
  return fmt::format(
      "const auto {0}_at = [=](long long i) -> {1} {{ {2} }}; "
      "struct {0}_array {{ decltype({0}_at) at; long long first; "
      "__device__ {1} operator[](long long i) const {{ return at(first + i); }} "
      "__device__ {1} operator*() const {{ return at(first); }} "
      "__device__ {0}_array operator+(long long i) const {{ return {{at, first + i}}; }} "
      "__device__ void operator+=(long long i) {{ first += i; }} "
      "__device__ operator bool() const {{ return true; }} }} {0}{{{0}_at, 0}}; ",
      name, type, statements);
}

}  // namespace

std::optional<ComputedArgument> computed_argument(const SourceFile& file, const Declaration& kernel,
                                                  Tokens parameter) {
  const Parameter parsed = parse_parameter(spelled(parameter));
  const std::string& name = parsed.name;
  const auto elements =
      parsed.is_pointer ? given_argument(file.kernel(), name + "[i]") : std::nullopt;
  const std::string value = elements.value_or(given_argument(file.kernel(), name).value_or(""));
  const std::string type = element_type(parameter, name);
  const char* by_default = has(parameter, "=") ? " = 0" : "";
  if (!elements && value.ends_with('*')) {
    return ComputedArgument{name, fmt::format("{} {}{}", value, name, by_default), "", "",
                            printable(fmt::format("It is checked with {} as a {}.", name, value))};
  }
  if (parsed.is_pointer && !elements && value.starts_with('.')) {
    const std::string own = name + '_' + value.substr(1);
    return ComputedArgument{
        name, fmt::format("const decltype({}::{})* {}{}", type, value.substr(1), own, by_default),
        "",
        array_of(name, type,
                 fmt::format("{} item{{}}; item{} = {}[i]; return item;", type, value, own)),
        fmt::format("Its input is {}[i]{}, and the other members are 0.", printable(name),
                    printable(value))};
  }
  if (!elements && (parsed.is_pointer || !is_expression(file, value))) {
    return std::nullopt;
  }
  // Its own `n` has that meaning already. Otherwise the length takes this parameter's place.
  const bool needs_length =
      has(lex(value).code, "n") &&
      (name == "n" || std::ranges::count(kernel.parameters, "n", declared_name) == 0);
  const std::string statements = fmt::format(
      "{}return {};", needs_length ? fmt::format("const long long n = {}_n; ", name) : "", value);
  ComputedArgument computed{elements ? name + "[i]" : name};
  computed.parameter = fmt::format(
      fmt::runtime(needs_length ? "size_t {}_n{}" : "bool {}_unused{}"), name, by_default);
  computed.argument = name + (needs_length ? "_n=n" : "_unused=0");
  computed.local =
      elements ? array_of(name, type, statements)
               : fmt::format("{0} {1} = [=]() -> {0} {{ {2} }}(); ", type, name, statements);
  computed.note = printable(fmt::format("It is checked only with {} = {}{}.", computed.given, value,
                                        elements ? ", which is computed and not loaded" : ""));
  return computed;
}

}  // namespace wf::user
