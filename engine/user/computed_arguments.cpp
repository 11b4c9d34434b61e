#include "engine/user/computed_arguments.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {
namespace {

/// For another option 2^20 is a power, and in some languages 1,5 is a number.
bool is_one_value(std::string_view value) {
  const std::vector<Token> tokens = lex(value).code;
  return split_list(tokens).size() == 1 && !has(tokens, "^");
}

/// A number is none, nor is a word that --arg knows.
bool is_expression(std::string_view value) {
  constexpr auto words = std::to_array<Token>({"n", "max", "lowest", "true", "false"});
  return is_one_value(value) && !has(words, value) && !whole_text_as<double>(value) &&
         !(value.ends_with('f') && whole_text_as<double>(value.substr(0, value.size() - 1)));
}

bool is_structure(const Parameter& parameter) {
  return parameter.bytes == 0 || parameter.lanes > 1;
}

/// What --arg NAME[i] gives. With only two pointers, an array of numbers is the input of another
/// kernel than the one that it is meant for.
std::optional<std::string> given_elements(const SourceFile& file, const Declaration& kernel,
                                          const Parameter& array) {
  const auto pointers = std::ranges::count_if(
      kernel.parameters, [](Tokens each) { return has_one_of(each, {"*", "[", "<"}); });
  auto value = array.is_pointer &&
                       (pointers > 2 || is_structure(array) || file.outline().kernels().size() == 1)
                   ? given_argument(file.kernel(), array.name + "[i]")
                   : std::nullopt;
  if (value && !is_one_value(*value)) {
    throw InputError(fmt::format("--arg: {} is not a valid value for {}[i]", quote(*value),
                                 printable(array.name)));
  }
  return value;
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
      "__device__ explicit operator bool() const {{ return true; }} }} {0}{{{0}_at, 0}}; ",
      name, type, statements);
}

}  // namespace

std::optional<ComputedArgument> computed_argument(const SourceFile& file, const Declaration& kernel,
                                                  Tokens parameter) {
  const Parameter parsed = parse_parameter(spelled(parameter));
  const std::string& name = parsed.name;
  const auto elements = given_elements(file, kernel, parsed);
  const std::string value = elements.value_or(given_argument(file.kernel(), name).value_or(""));
  const std::string type = element_type(parameter, name);
  const char* by_default = has(parameter, "=") ? " = 0" : "";
  // Another kernel may have a plain number, or an array of them, under the same name.
  const bool is_class = !elements && is_structure(parsed);
  if (is_class && value.ends_with('*')) {
    return ComputedArgument{name, fmt::format("{} {}{}", value, name, by_default), "", "",
                            printable(fmt::format("It is checked with {} as a {}.", name, value))};
  }
  if (elements && has(lex(value).code, "in") && is_structure(parsed) &&
      std::ranges::count(kernel.parameters, "in", declared_name) == (name == "in" ? 1 : 0)) {
    return ComputedArgument{
        name + "[i]", fmt::format("const float* {}_in{}", name, by_default), "",
        array_of(name, type, fmt::format("const float* in = {}_in; return {};", name, value)),
        printable(fmt::format("Its input is an array of floats, with {}[i] = {}.", name, value))};
  }
  if (is_class && parsed.is_pointer && value.starts_with('.')) {
    if (lex(value).code.size() != 2) {
      throw InputError(fmt::format(
          "--arg: {} is not one member; build the structure as in --arg '{}[i]=Point(in[i], 0, 0)'",
          quote(value), printable(name)));
    }
    const std::string own = name + '_' + value.substr(1);
    return ComputedArgument{
        name, fmt::format("const decltype({}::{})* {}{}", type, value.substr(1), own, by_default),
        "",
        array_of(name, type,
                 fmt::format("{} item{{}}; item{} = {}[i]; return item;", type, value, own)),
        fmt::format("Its input is {}[i]{}, and the other members are 0.", printable(name),
                    printable(value))};
  }
  if (!elements && (parsed.is_pointer || !is_expression(value))) {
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

std::string reads_two_arrays(std::string_view kernel) {
  return printable(kernel) +
         " reads two arrays, and a reduction has one input. To check it with known elements in one "
         "of them, give those as in --arg 'weights[i]=1' or --arg 'keys[i]=0'";
}

}  // namespace wf::user
