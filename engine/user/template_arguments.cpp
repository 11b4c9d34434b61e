#include "engine/user/template_arguments.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {
namespace {

using Launches = std::vector<const HostLaunch*>;

/// A concept may stand in place of `class`.
bool is_type(const Declaration& kernel, Tokens parameter) {
  return has(parameter, "class") || has(parameter, "typename") ||
         std::ranges::any_of(kernel.parameters, [&](Tokens each) {
           return each.size() > 1 && each[each[0] == "const" ? 1 : 0] == declared_name(parameter);
         });
}

/// An alias, as in Pointer<T>, may hide the star.
bool may_be_pointer(Tokens parameter) {
  return has(parameter, "*") || has(parameter, "<");
}

/// The first of the kernel's parameters that has this template parameter in its type; null if none.
const Tokens* first_use(const Declaration& kernel, size_t place) {
  const Token name = declared_name(kernel.template_parameters[place]);
  const auto use =
      std::ranges::find_if(kernel.parameters, [&](Tokens each) { return has(each, name); });
  return use != kernel.parameters.end() ? &*use : nullptr;
}

/// Whether it has a name that means nothing outside its function.
bool has_local_name(const HostExpression& expression) {
  const auto stands_before = [&](Token name, Token next) {
    return !std::ranges::search(expression.before, std::array<Token, 2>{name, next}).empty();
  };
  return std::ranges::any_of(expression.tokens, [&](Token name) {
    return is_name(name) &&
           (std::ranges::count(expression.function->template_parameters, name, declared_name) > 0 ||
            (has(expression.before, "typedef") && stands_before(name, ";")) ||
            stands_before(name, "="));
  });
}

/// `Max` for the argument `Max()`, or for `op` after `Max op;`.
HostExpression type_of_functor(HostExpression functor) {
  const Tokens tokens = functor.tokens;
  functor.tokens = {};
  if (tokens.size() > 2 && (tokens.end()[-2] == "(" || tokens.end()[-2] == "{")) {
    functor.tokens = tokens.first(tokens.size() - 2);
  } else if (tokens.size() == 1) {
    const auto end =
        std::ranges::search(functor.before, std::array<Token, 2>{tokens[0], ";"}).begin();
    auto start = end;
    while (end != functor.before.end() && start != functor.before.begin() &&
           !has(std::array<Token, 3>{";", "{", "}"}, start[-1])) {
      --start;
    }
    functor.tokens = {start, end};
  }
  return functor;
}

/// A number or an enumerator; empty if it is neither.
std::string constant_of(const SourceFile& file, const HostExpression& origin) {
  const auto value = file.value_of(origin);
  if (value || origin.tokens.empty()) {
    return value ? std::to_string(*value) : "";
  }
  for (const Declaration& each : file.outline().declarations()) {
    if (has(each.head(), "enum") && has(each.tokens, origin.tokens.back())) {
      return (has(each.tokens, origin.tokens[0]) ? each.scope : "") + spelled(origin.tokens);
    }
  }
  const bool is_cubs = (origin.tokens.size() == 3 && origin.tokens[0] == "cub") ||
                       (origin.tokens.size() == 1 && origin.tokens[0].starts_with("BLOCK_REDUCE_"));
  return is_cubs ? spelled(origin.tokens) : "";
}

/// Empty if the launch does not show it.
std::string argument_in(const Entry& entry, const HostLaunch& launch, size_t place) {
  const SourceFile& file = entry.file();
  const Declaration& kernel = *entry.declaration();
  const Tokens written =
      place < launch.template_arguments.size() ? launch.template_arguments[place] : Tokens();
  HostExpression origin = file.origin_of(launch, written);
  if (!is_type(kernel, kernel.template_parameters[place])) {
    return constant_of(file, origin);
  }
  const Tokens* use = first_use(kernel, place);
  if (use != nullptr && may_be_pointer(*use)) {
    // A caller's type counts only if it is one of the element types.
    const bool is_own = origin.function == launch.function;
    origin.tokens =
        is_own || parse_parameter(spelled(origin.tokens)).type ? origin.tokens : Tokens();
  } else if (const size_t at = use != nullptr ? use - kernel.parameters.data() : SIZE_MAX;
             origin.tokens.empty() && at < launch.arguments.size()) {
    origin = type_of_functor(file.origin_of(launch, launch.arguments[at]));
  }
  if (origin.tokens.empty() || has_local_name(origin)) {
    return "";
  }
  // The name expression is looked up outside the namespace of the launch.
  const std::string first = file.qualified(origin.tokens[0]);
  return first.empty() ? spelled(origin.tokens)
                       : first + spelled(origin.tokens).substr(origin.tokens[0].size());
}

std::string agreed_among(const Entry& entry, const Launches& launches, size_t place) {
  std::set<std::string> choices;
  for (const HostLaunch* launch : launches) {
    choices.insert(argument_in(entry, *launch, place));
  }
  return choices.size() == 1 ? *choices.begin() : "";
}

/// Where the launches switch on the block size, those with `block` count. The first of them
/// decides, except on the block size itself, on an element type, and on a bool, which often says
/// that the length is a power of two.
std::string launched_with(const Entry& entry, size_t place, uint64_t block) {
  const auto block_place = block_parameter(entry);
  Launches launches = entry.launches();
  if (block_place && block_place != place) {
    std::erase_if(launches, [&](const HostLaunch* launch) {
      return argument_in(entry, *launch, *block_place) != std::to_string(block);
    });
  }
  std::string first = launches.empty() ? "" : argument_in(entry, *launches[0], place);
  const bool is_bool = has(entry.declaration()->template_parameters[place], "bool");
  if (!first.empty() && block_place != place && !is_bool && parse_parameter(first).bytes == 0) {
    return first;
  }
  return agreed_among(entry, launches.empty() ? entry.launches() : launches, place);
}

/// The first few classes with a call operator, a template for the element type. Then the
/// accumulator.
std::vector<std::string> likely_types(const SourceFile& file, const Case& point) {
  std::vector<std::string> names;
  for (const Declaration& each : file.outline().declarations()) {
    const std::array<Token, 3> call = {"operator", "(", ")"};
    if (!each.is_function && !each.names.empty() &&
        !std::ranges::search(each.tokens, call).empty() && names.size() < 4) {
      names.push_back(each.scope + std::string(each.names.front()));
      names.back() += each.is_template ? fmt::format("<{}>", info_of(point.type).cuda_name) : "";
    }
  }
  names.push_back(accumulator_type_name(point));
  return names;
}

/// The element type for an input, and the accumulator for an output.
std::string type_for(const Declaration& kernel, const Tokens& pointer, const Case& point) {
  return &pointer == kernel.parameters.data() || has(pointer, "const")
             ? std::string(info_of(point.type).cuda_name)
             : accumulator_type_name(point);
}

std::string argument_for(const Entry& entry, size_t place, const Case& point, bool type_is_given,
                         uint64_t usual_block) {
  const Declaration& kernel = *entry.declaration();
  const Tokens parameter = kernel.template_parameters[place];
  const Token name = declared_name(parameter);
  const uint64_t items = entry.file().kernel().items_per_thread;
  std::string launched = launched_with(entry, place, point.block);
  const Tokens* use = is_type(kernel, parameter) ? first_use(kernel, place) : nullptr;
  if (const auto given = given_argument(entry.file().kernel(), name)) {
    return *given;
  }
  if (use != nullptr && may_be_pointer(*use) && (launched.empty() || type_is_given)) {
    return type_for(kernel, *use, point);
  }
  // The launch may show that a number with such a name is not the block size after all.
  if (block_parameter(entry) == place &&
      (launched.empty() || usual_block == 0 || launched == std::to_string(usual_block))) {
    return std::to_string(point.block);
  }
  if (names_items(name) && !is_type(kernel, parameter) &&
      (items != 0 || (launched.empty() && !has(parameter, "=")))) {
    return std::to_string(std::max<uint64_t>(items, 1));
  }
  if (has(parameter, "bool") && (!launched.empty() || !has(parameter, "="))) {
    return launched.empty() || launched == "0" ? "false" : "true";
  }
  if (!launched.empty() || has(parameter, "=")) {
    return launched;
  }
  if (use != nullptr && names_length(declared_name(*use))) {
    return "size_t";
  }
  throw MissingArgument(
      fmt::format("the template argument {} of {} cannot be guessed; give it with --arg {}=VALUE",
                  quote(name), printable(entry.name()), printable(name)),
      std::string(name),
      is_type(kernel, parameter) ? likely_types(entry.file(), point)
                                 : likely_counts(name, point.block));
}

}  // namespace

std::optional<size_t> block_parameter(const Entry& entry) {
  const Declaration& kernel = *entry.declaration();
  std::optional<size_t> first_number;
  for (size_t place = 0; place < kernel.template_parameters.size(); ++place) {
    const Tokens parameter = kernel.template_parameters[place];
    const Token name = declared_name(parameter);
    if (is_type(kernel, parameter) || has(parameter, "bool") || names_items(name) ||
        lower_case(name).starts_with("warp")) {
      continue;
    }
    if (names_block(name)) {
      return place;
    }
    first_number = first_number.value_or(place);
  }
  // A number with another name is taken as the block size only if the kernel never reads blockDim.
  return entry.file().outline().mentions(kernel.tokens, "blockDim") ? std::nullopt : first_number;
}

bool takes_items(const Entry& entry) {
  return entry.is_open() &&
         std::ranges::any_of(entry.declaration()->template_parameters, [&](Tokens each) {
           return !is_type(*entry.declaration(), each) && names_items(declared_name(each)) &&
                  !given_argument(entry.file().kernel(), declared_name(each));
         });
}

std::optional<Type> instantiated_type(const Entry& entry) {
  for (const Declaration& each : entry.file().outline().declarations()) {
    if (!each.is_instantiation() || !has(each.names, entry.declaration()->names.back())) {
      continue;
    }
    for (const Tokens parameter : each.parameters) {
      if (has(parameter, "*")) {
        return parse_parameter(spelled(parameter)).type;
      }
    }
  }
  return std::nullopt;
}

std::string agreed_argument(const Entry& entry, size_t place) {
  return agreed_among(entry, entry.launches(), place);
}

std::string name_expression(const Entry& entry, const Case& point, bool type_is_given,
                            uint64_t usual_block) {
  if (entry.declaration() != nullptr && !entry.declaration()->is_template &&
      (entry.name() == "min" || entry.name() == "max")) {  // CUDA has functions with these names
    return fmt::format("(void(*){}){}", parameter_types(*entry.declaration()), entry.name());
  }
  if (!entry.is_open()) {
    return entry.name() +
           entry.given().substr(std::min(entry.given().find('<'), entry.given().size()));
  }
  const auto& parameters = entry.declaration()->template_parameters;
  std::vector<std::string> arguments(parameters.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = argument_for(entry, i, point, type_is_given, usual_block);
  }
  while (!arguments.empty() && arguments.back().empty()) {
    arguments.pop_back();
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = arguments[i].empty() ? spelled(default_of(parameters[i])) : arguments[i];
  }
  return fmt::format("{}<{}>", entry.name(), join(arguments, ", ", std::identity()));
}

}  // namespace wf::user
