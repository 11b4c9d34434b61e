#include "engine/user/adapt_parameters.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/user/computed_arguments.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/signature.hpp"
#include "engine/user/variables.hpp"

namespace wf::user {
namespace {

/// The `f` of `int (*f)(int, int)`, or the bracket in its place; empty if there is no such pointer.
Token name_of_function_pointer(Tokens tokens) {
  const auto star = std::ranges::search(tokens, std::array<Token, 2>{"(", "*"});
  return !star.empty() && star.end() != tokens.end() ? *star.end() : Token();
}

class ParameterAdapter {
 public:
  ParameterAdapter(const SourceFile& file, const Declaration& kernel, std::vector<Edit>& edits,
                   ChangedArguments& arguments)
      : file_(file), kernel_(kernel), body_(kernel.body()), edits_(edits), arguments_(arguments) {}

  /// The parameters that stay keep their places, at which a launch has their arguments.
  std::string adapt() && {
    const std::vector<Tokens>& parameters = kernel_.parameters;
    // No parameter can follow one with a default.
    const bool can_add =
        std::ranges::none_of(parameters, [](Tokens each) { return has(each, "="); });
    for (const Tokens& each : parameters) {
      if (each.size() > 1 && !(can_add && call_directly(each)) && !compute(each) && can_add) {
        pass_members(each);
      }
      has_pointer_ = has_pointer_ || has_one_of(each, {"*", "[", "<"});
    }
    if (can_add && !has_pointer_) {
      pass_arrays();
    }
    if (can_add) {
      pass_constants();
    }
    if (!added_.empty()) {
      const auto name =
          std::ranges::find(kernel_.tokens, kernel_.names.back().data(), &Token::data);
      const Tokens list = Tokens(name + 1, kernel_.tokens.end());
      const size_t close = closing(list, 0);
      const bool is_void = close == 2 && list[1] == "void";
      edits_.push_back({list.subspan(is_void ? 1 : close, is_void ? 2 : 1),
                        (close == 1 || is_void ? "" : ", ") + added_ + ')'});
    }
    if (!prototypes_.empty()) {
      edits_.push_back({kernel_.tokens.first(1), prototypes_ + std::string(kernel_.tokens[0])});
    }
    if (!locals_.empty()) {
      edits_.push_back({body_.first(1), "{ " + locals_});
    }
    return note_;
  }

 private:
  Entry entry() const { return {file_, full_name(kernel_) + parameter_types(kernel_)}; }

  /// Whether a typedef or an alias of that name is a pointer to a function.
  bool is_function_pointer(Token type) const {
    return std::ranges::any_of(file_.outline().declarations(), [&](const Declaration& each) {
      const Tokens tokens = each.tokens;
      return tokens[0] == "typedef" ? !type.empty() && name_of_function_pointer(tokens) == type
                                    : tokens[0] == "using" && tokens[1] == type &&
                                          !name_of_function_pointer(tokens).empty();
    });
  }

  /// That of --arg or of the launch, or else the first with two parameters, a sum if there is one.
  const Declaration* function_for(Token name, size_t place) const {
    const auto given = given_argument(file_.kernel(), name);
    const std::string passed = given.value_or(entry().argument(place, 0));
    const std::vector<Token> names = lex(passed).code;
    const Declaration* best = nullptr;
    int best_score = 0;
    for (const Declaration& each : file_.outline().declarations()) {
      if (each.has_body && each.parameters.size() == 2 && !each.names.empty() &&
          has(each.head(), "__device__") && !has(each.head(), "operator")) {
        const Token function = each.names.back();
        const int guess = given ? 0 : has_any(function, {"add", "sum", "plus"}) ? 2 : 1;
        if (const int score = has(names, function) ? 3 : guess; score > best_score) {
          best = &each;
          best_score = score;
        }
      }
    }
    if (given && best == nullptr) {
      throw InputError(
          fmt::format("--arg: {} is no __device__ function with two parameters", quote(*given)));
    }
    return best;
  }

  /// For a parameter whose type is the template's: that of the variable which the launch passes.
  Token type_passed_for(size_t place) const {
    const Entry own = entry();
    const HostLaunch* launch = own.is_launched() ? own.launches()[0] : nullptr;
    if (launch == nullptr || place >= launch->arguments.size()) {
      return {};
    }
    const auto first = std::ranges::find(launch->before, spelled(launch->arguments[place]));
    return first != launch->before.begin() && first != launch->before.end() ? first[-1] : Token();
  }

  /// The host gets a device function's address from a variable that Warpfold does not know.
  bool call_directly(const Tokens& parameter) {
    const size_t place = &parameter - kernel_.parameters.data();
    const Token declared = name_of_function_pointer(parameter);
    const Token name = declared.empty() ? parameter.back() : declared;
    const auto of_template =
        std::ranges::find(kernel_.template_parameters, parameter[0], declared_name);
    const bool is_deduced = of_template != kernel_.template_parameters.end() && declared.empty();
    const Token type = is_deduced ? type_passed_for(place) : parameter.end()[-2];
    const Declaration* function =
        !declared.empty() || is_function_pointer(type) ? function_for(name, place) : nullptr;
    if (function == nullptr) {
      return false;
    }
    if (is_deduced && !has(*of_template, "=")) {
      edits_.push_back({*of_template, spelled(*of_template) + " = void"});
    }
    if (function > &kernel_ && function->scope == kernel_.scope) {
      prototypes_ += spelled(function->head()) + "; ";
    }
    edits_.push_back({parameter, fmt::format("bool {}_unused", name)});
    arguments_.dropped.emplace_back(name);
    locals_ +=
        fmt::format("{} = {}; ", is_deduced ? fmt::format("{} {}", type, name) : spelled(parameter),
                    full_name(*function));
    append(note_, " ",
           fmt::format("It calls {0} directly, in place of the pointer {1} (see --arg {1}=NAME).",
                       printable(function->names.back()), printable(name)));
    return true;
  }

  bool compute(Tokens parameter) {
    const auto computed = computed_argument(file_, kernel_, parameter);
    if (computed) {
      edits_.push_back({parameter, computed->parameter});
      locals_ += computed->local;
      arguments_.dropped.push_back(computed->given);
      if (!computed->argument.empty()) {
        arguments_.added.push_back(computed->argument);
      }
      append(note_, " ", computed->note);
    }
    return computed.has_value();
  }

  /// All of them, unless it only ever names some.
  std::vector<Variable> members_in_use(std::vector<Variable> members, Token structure) const {
    std::vector<Token> named;
    for (size_t at = 1; at + 2 < body_.size(); ++at) {
      if (body_[at] == structure && body_[at - 1] != ".") {
        if (body_[at + 1] != "." ||
            std::ranges::count(members, body_[at + 2], &Variable::name) == 0) {
          return members;
        }
        named.push_back(body_[at + 2]);
      }
    }
    std::erase_if(members,
                  [&](const Variable& each) { return !named.empty() && !has(named, each.name); });
    return members;
  }

  void pass_members(Tokens parameter) {
    if (has_one_of(parameter, {"*", "&", "["})) {
      return;
    }
    const Token name = parameter.back();
    std::vector<Token> type(parameter.begin(), parameter.end() - 1);
    std::erase(type, "__grid_constant__");
    std::string values;
    for (const Variable& each : members_in_use(members_of(file_.outline(), type), name)) {
      const std::string own = fmt::format("{}_{}", name, each.name);
      if (values.empty()) {
        edits_.push_back({parameter, each.type + ' ' + own});
      } else {
        append(added_, ", ", each.type + ' ' + own);
      }
      append(values, ", ", fmt::format(".{} = {}", each.name, own));
      has_pointer_ = has_pointer_ || each.is_pointer;
    }
    if (!values.empty()) {
      locals_ += fmt::format("{} {}{{{}}}; ", spelled(type), name, values);
      append(note_, " ", fmt::format("The members of {} are passed one by one.", printable(name)));
    }
  }

  bool is_in_device_function(Token name) const {
    return std::ranges::any_of(file_.outline().declarations(), [&](const Declaration& each) {
      return each.has_body && has(each.head(), "__device__") && has(each.tokens, name);
    });
  }

  /// A parameter of the same name hides a variable, but only from the kernel itself.
  bool pass(const Variable& variable) {
    const bool can = has(body_, variable.name) && !has(kernel_.head(), variable.name) &&
                     !is_in_device_function(variable.name);
    append(added_, ", ", can ? fmt::format("{} {}", variable.type, variable.name) : "");
    return can;
  }

  void pass_arrays() {
    for (const Declaration& each : file_.outline().declarations()) {
      if (each.is_function || !has_one_of(each.tokens, {"__device__", "__managed__"}) ||
          has(each.tokens, "__constant__")) {
        continue;
      }
      for (const Variable& variable : variables_in(each.tokens)) {
        if (variable.is_pointer && pass(variable)) {
          append(note_, " ",
                 fmt::format("The array {} is passed as a pointer.", printable(variable.name)));
        }
      }
    }
  }

  /// A prototype or a launch by a kernel would not have the new parameter.
  bool can_take_parameter() const {
    return std::ranges::none_of(file_.outline().declarations(),
                                [&](const Declaration& each) {
                                  return has(each.head(), "__global__") && &each != &kernel_ &&
                                         has(each.tokens, kernel_.names.back());
                                }) &&
           !has(body_, kernel_.names.back());
  }

  /// Whether it declares a variable of that name, or names it with a scope.
  bool hides_or_qualifies(Token name) const {
    return std::ranges::adjacent_find(body_, [&](Token before, Token each) {
             return each == name && (before == "::" || (is_name(before) && before != "return"));
           }) != body_.end();
  }

  void pass_constants() {
    for (const Variable& each : constants_set_by_host(file_)) {
      if (copied_value(file_, each) ||
          !(has(body_, each.name) || is_in_device_function(each.name))) {
        continue;
      }
      const bool is_passed = can_take_parameter() && !hides_or_qualifies(each.name) && pass(each);
      append(note_, " ",
             fmt::format("The __constant__ {} {}.", printable(each.name),
                         is_passed ? "is passed as a parameter"
                                   : "is 0 here; if that matters, give it an initializer"));
    }
  }

  const SourceFile& file_;
  const Declaration& kernel_;
  Tokens body_;
  std::vector<Edit>& edits_;
  ChangedArguments& arguments_;
  std::string prototypes_;
  std::string added_;   // parameters
  std::string locals_;  // declarations that open the body
  std::string note_;
  bool has_pointer_ = false;
};

}  // namespace

std::string adapt_parameters(const SourceFile& file, const Declaration& kernel,
                             std::vector<Edit>& edits, ChangedArguments& arguments) {
  return ParameterAdapter(file, kernel, edits, arguments).adapt();
}

}  // namespace wf::user
