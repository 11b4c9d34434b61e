#include "engine/user/adapt_source.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/signature.hpp"
#include "engine/user/variables.hpp"

namespace wf::user {
namespace {

bool has_one_of(Tokens tokens, std::initializer_list<Token> words) {
  return std::ranges::find_first_of(tokens, words) != tokens.end();
}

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

/// The `f` of `int (*f)(int, int)`, or the bracket in its place; empty if there is no such pointer.
Token name_of_function_pointer(Tokens tokens) {
  const auto star = std::ranges::search(tokens, std::array<Token, 2>{"(", "*"});
  return !star.empty() && star.end() != tokens.end() ? *star.end() : Token();
}

class ParameterAdapter {
 public:
  ParameterAdapter(const SourceFile& file, const Declaration& kernel, std::vector<Edit>& edits,
                   std::vector<Token>& functions)
      : file_(file),
        kernel_(kernel),
        body_(kernel.tokens.subspan(kernel.head().size())),
        edits_(edits),
        functions_(functions) {}

  /// Returns a note on what changed. The parameters that stay keep their places, at which a launch
  /// has their arguments.
  std::string adapt() && {
    const std::vector<Tokens>& parameters = kernel_.parameters;
    if (std::ranges::any_of(parameters, [](Tokens each) { return has(each, "="); })) {
      return {};  // no parameter can follow one with a default
    }
    for (const Tokens& each : parameters) {
      if (each.size() > 1 && !call_directly(each)) {
        pass_members(each);
      }
      has_pointer_ = has_pointer_ || has_one_of(each, {"*", "[", "<"});
    }
    if (!has_pointer_) {
      pass_arrays();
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
    functions_.push_back(name);
    locals_ +=
        fmt::format("{} = {}; ", is_deduced ? fmt::format("{} {}", type, name) : spelled(parameter),
                    full_name(*function));
    append(note_, " ",
           fmt::format("It calls {0} directly, in place of the pointer {1} (see --arg {1}=NAME).",
                       printable(function->names.back()), printable(name)));
    return true;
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

  /// A parameter of the same name hides the array, but only from the kernel itself.
  void pass_arrays() {
    for (const Declaration& each : file_.outline().declarations()) {
      if (each.is_function || !has_one_of(each.tokens, {"__device__", "__managed__"})) {
        continue;
      }
      for (const Variable& variable : variables_in(each.tokens)) {
        if (variable.is_pointer && has(body_, variable.name) &&
            !has(kernel_.head(), variable.name) && !is_in_device_function(variable.name)) {
          append(added_, ", ", fmt::format("{} {}", variable.type, variable.name));
          append(note_, " ",
                 fmt::format("The array {} is passed as a pointer.", printable(variable.name)));
        }
      }
    }
  }

  const SourceFile& file_;
  const Declaration& kernel_;
  Tokens body_;
  std::vector<Edit>& edits_;
  std::vector<Token>& functions_;  // the function pointers that are no parameters any more
  std::string prototypes_;
  std::string added_;   // parameters
  std::string locals_;  // declarations that open the body
  std::string note_;
  bool has_pointer_ = false;
};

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
  std::vector<Token> functions;
  for (const auto& [name, body] : file.outline().macros()) {
    add_lambdas(body, edits);
  }
  for (const Declaration& each : file.outline().declarations()) {
    add_lambdas(each.tokens, edits);
    make_unmanaged(each, edits);
  }
  if (changes_parameters) {
    for (const Declaration* each : file.outline().kernels()) {
      adapted.notes.try_emplace(std::string(each->names.back()),
                                ParameterAdapter(file, *each, edits, functions).adapt());
    }
  }
  adapted.kernel = file.with_edits(std::move(edits));
  std::erase_if(adapted.kernel.arguments, [&](const std::string& each) {
    return has(functions, each.substr(0, each.find('=')));
  });
  return adapted;
}

}  // namespace wf::user
