#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <optional>
#include <utility>

#include "engine/simulator/ptx/lexer.hpp"
#include "engine/simulator/ptx/module.hpp"

namespace wf::ptx {
namespace {

constexpr int max_nesting = 64;
constexpr std::uint64_t max_variable_bytes = std::uint64_t{1} << 32;
constexpr std::uint64_t max_int = 0x7fffffff;

std::optional<Space> space_named(std::string_view directive) {
  using enum Space;
  static const std::map<std::string_view, Space> names{{".reg", reg},        {".global", global},
                                                       {".const", constant}, {".shared", shared},
                                                       {".local", local},    {".param", param}};
  return names.contains(directive) ? std::optional(names.at(directive)) : std::nullopt;
}

/// 0 if the directive is not a type.
std::uint32_t type_bytes(std::string_view directive) {
  if (directive == ".pred" || directive.ends_with('8')) {
    return directive == ".b128" ? 16 : 1;
  }
  if (directive.ends_with("32") || directive.ends_with("16x2")) {
    return 4;
  }
  if (directive.ends_with("16")) {
    return 2;
  }
  return directive.ends_with("64") ? 8 : 0;
}

class Parser {
 public:
  explicit Parser(Module& module) : module_(module), lexer_(*module.text) {}

  void parse_module() {
    if (lexer_.peek() != ".version") {
      lexer_.fail("'.version'");
    }
    while (!lexer_.peek().empty()) {
      parse_top_level();
    }
  }

 private:
  void parse_top_level() {
    const int line = lexer_.line();
    const bool external = lexer_.accept(".extern");
    while (lexer_.accept(".visible") || lexer_.accept(".weak") || lexer_.accept(".common")) {
    }
    const std::string_view word = lexer_.peek();
    if (word == ".entry" || word == ".func") {
      parse_function();
    } else if (space_named(word)) {
      for (Variable& variable : parse_declarations()) {
        variable.external = external;
        module_.variable_index[variable.name] =
            static_cast<std::uint32_t>(module_.variables.size());
        module_.variables.push_back(std::move(variable));
      }
    } else if (lexer_.accept(".file")) {
      const auto index = static_cast<int>(lexer_.integer(max_int));
      const std::string_view quoted = lexer_.next();
      module_.files[index] = quoted.size() < 2 ? quoted : quoted.substr(1, quoted.size() - 2);
      lexer_.skip_rest_of(line);
    } else if (lexer_.accept(".version") || lexer_.accept(".address_size")) {
      lexer_.number();
    } else if (lexer_.accept(".target")) {
      do {
        lexer_.name();
      } while (lexer_.accept(","));
    } else if (word == ".section") {
      lexer_.skip_past("}");
    } else if (word == ".pragma" || word == ".alias") {
      lexer_.skip_past(";");
    } else {
      lexer_.fail("a function or a variable");
    }
  }

  /// From the state space to the last qualifier before the name.
  Variable parse_qualifiers() {
    Variable variable;
    const std::optional<Space> space = space_named(lexer_.peek());
    if (!space) {
      lexer_.fail("a state space");
    }
    variable.space = *space;
    lexer_.next();
    bool pointer = false;
    while (lexer_.at_directive()) {
      const std::string_view word = lexer_.next();
      if (word == ".align") {
        const auto alignment = static_cast<std::uint32_t>(lexer_.integer(1 << 16));
        // After .ptr, the alignment is that of what is pointed at.
        variable.alignment = pointer ? variable.alignment : std::bit_ceil(alignment);
      } else if (word == ".attribute") {
        lexer_.skip_past(")");
      } else if (type_bytes(word) != 0) {
        variable.type = word.substr(1);
        variable.element_bytes = type_bytes(word);
      } else if (word == ".ptr" || space_named(word)) {
        pointer = true;
      } else {
        lexer_.fail("a scalar type");
      }
    }
    if (variable.element_bytes == 0) {
      lexer_.fail("a type");
    }
    variable.alignment = std::max(variable.alignment, variable.element_bytes);
    return variable;
  }

  Variable parse_declarator(Variable variable) {
    variable.name = lexer_.name();
    variable.bytes = variable.element_bytes;
    if (lexer_.accept("<")) {
      variable.family = static_cast<std::uint32_t>(lexer_.integer(max_int));
      lexer_.expect(">");
    }
    while (lexer_.accept("[")) {
      const std::uint64_t most = max_variable_bytes / std::max<std::uint64_t>(variable.bytes, 1);
      variable.bytes *= lexer_.peek() == "]" ? 0 : lexer_.integer(most);
      lexer_.expect("]");
    }
    if (lexer_.accept("=")) {
      flatten(parse_operand(0), variable.initial);
      variable.bytes =
          std::max<std::uint64_t>(variable.bytes, variable.initial.size() * variable.element_bytes);
    }
    return variable;
  }

  static void flatten(Operand operand, std::vector<Operand>& values) {
    if (operand.kind != Operand::Kind::list) {
      values.push_back(std::move(operand));
      return;
    }
    for (Operand& item : operand.items) {
      flatten(std::move(item), values);
    }
  }

  std::vector<Variable> parse_declarations() {
    const Variable common = parse_qualifiers();
    std::vector<Variable> variables;
    do {
      variables.push_back(parse_declarator(common));
    } while (lexer_.accept(","));
    lexer_.expect(";");
    return variables;
  }

  static void declare(Function& function, std::uint32_t scope, Variable variable) {
    function.scopes[scope].variables[variable.name] =
        static_cast<std::uint32_t>(function.variables.size());
    function.variables.push_back(std::move(variable));
  }

  std::uint32_t parse_parameters(Function& function) {
    std::uint32_t count = 0;
    if (!lexer_.accept("(") || lexer_.accept(")")) {
      return count;
    }
    do {
      declare(function, 0, parse_declarator(parse_qualifiers()));
      ++count;
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return count;
  }

  void parse_function() {
    Function function;
    function.is_entry = lexer_.next() == ".entry";
    function.scopes.emplace_back();
    function.results = parse_parameters(function);
    function.name = lexer_.name();
    function.parameters = parse_parameters(function);
    // Of the tuning directives, only those on clusters and threads change what a kernel means.
    while (!lexer_.accept("{")) {
      if (lexer_.accept(".pragma")) {
        lexer_.skip_past(";");
      } else if (lexer_.accept(";")) {
        return;
      } else if (lexer_.accept(".reqnctapercluster")) {
        function.cluster_blocks = lexer_.integer(max_int);
        while (lexer_.accept(",")) {
          function.cluster_blocks *= lexer_.integer(max_int) == 1 ? 1 : 0;
        }
      } else if (lexer_.accept(".maxntid")) {
        function.max_threads = lexer_.integer(max_int);
      } else if (lexer_.at_directive() || lexer_.at_number() || lexer_.peek() == ",") {
        lexer_.next();
      } else {
        lexer_.fail("the function's body");
      }
    }
    location_ = -1;
    parse_block(function, 0, 0);
    const std::string_view name = function.name;
    module_.functions.insert_or_assign(name, std::move(function));
  }

  void parse_block(Function& function, std::uint32_t scope, int depth) {
    if (depth > max_nesting) {
      lexer_.fail("fewer nested braces");
    }
    bool no_unroll = false;
    while (!lexer_.accept("}")) {
      if (lexer_.accept("{")) {
        function.scopes.push_back({.parent = static_cast<int>(scope)});
        parse_block(function, static_cast<std::uint32_t>(function.scopes.size() - 1), depth + 1);
      } else if (lexer_.accept(".loc")) {
        parse_location();
      } else if (lexer_.accept(".pragma")) {
        no_unroll = no_unroll || lexer_.peek() == "\"nounroll\"";
        lexer_.skip_past(";");
      } else if (lexer_.at_directive()) {
        for (Variable& variable : parse_declarations()) {
          declare(function, scope, std::move(variable));
        }
      } else if (!lexer_.accept(";")) {
        parse_statement(function, scope);
        if (std::exchange(no_unroll, false) && !function.body.empty()) {
          function.body.back().no_unroll = true;
        }
      }
    }
  }

  std::array<int, 3> parse_place() {
    std::array<int, 3> place{};  // file, line, column
    for (int& part : place) {
      part = static_cast<int>(lexer_.integer(max_int));
    }
    return place;
  }

  void parse_location() {
    const std::array<int, 3> place = parse_place();
    Location location{.file = place[0], .line = place[1]};
    while (lexer_.accept(",")) {
      if (lexer_.accept("inlined_at")) {
        // Only the nearest caller is named. Its own callers are those of its latest mention.
        const std::array<int, 3> caller = parse_place();
        const auto known = places_.find(caller);
        location.caller = known != places_.end()
                              ? known->second
                              : add_location({.file = caller[0], .line = caller[1]});
      } else {
        lexer_.expect("function_name");
        parse_operand(0);
      }
    }
    location_ = add_location(location);
    places_[place] = location_;
  }

  int add_location(const Location& location) {
    module_.locations.push_back(location);
    return static_cast<int>(module_.locations.size() - 1);
  }

  void parse_statement(Function& function, std::uint32_t scope) {
    Statement statement{.scope = scope, .location = location_};
    if (lexer_.accept("@")) {
      statement.guard_negated = lexer_.accept("!");
      statement.guard = lexer_.name();
    }
    const std::string_view word = lexer_.name();
    if (statement.guard.empty() && lexer_.accept(":")) {
      function.scopes[scope].labels[word] = static_cast<std::uint32_t>(function.body.size());
      if (lexer_.accept(".branchtargets")) {
        statement.operands = parse_operands(";", 0);
      } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
        lexer_.skip_past(";");
      }
    } else {
      statement.opcode = word;
      statement.operands = parse_operands(";", 0);
    }
    function.body.push_back(std::move(statement));
  }

  std::vector<Operand> parse_operands(std::string_view closer, int depth) {
    std::vector<Operand> operands;
    if (lexer_.accept(closer)) {
      return operands;
    }
    do {
      Operand operand = parse_operand(depth);
      if (lexer_.accept("|")) {
        Operand pair{.kind = Operand::Kind::pair};
        pair.items.push_back(std::move(operand));
        pair.items.push_back(parse_operand(depth));
        operand = std::move(pair);
      }
      operands.push_back(std::move(operand));
    } while (lexer_.accept(","));
    lexer_.expect(closer);
    return operands;
  }

  Operand parse_signed_number() {
    const bool negative = lexer_.accept("-");
    Operand number = lexer_.number();
    if (negative && number.kind == Operand::Kind::integer) {
      number.bits = 0 - number.bits;
    } else if (negative) {
      number.bits ^= std::uint64_t{1} << (number.kind == Operand::Kind::f32 ? 31 : 63);
    }
    return number;
  }

  Operand parse_operand(int depth) {
    if (depth > max_nesting) {
      lexer_.fail("fewer nested brackets");
    }
    if (lexer_.peek() == "{" || lexer_.peek() == "(") {
      const std::string_view closer = lexer_.next() == "{" ? "}" : ")";
      return {.kind = Operand::Kind::list, .items = parse_operands(closer, depth + 1)};
    }
    if (lexer_.accept("[")) {
      Operand address{.kind = Operand::Kind::address, .items = parse_operands("]", depth + 1)};
      if (!address.items.empty() && address.items[0].kind == Operand::Kind::name) {
        address.bits = std::exchange(address.items[0].bits, 0);
      }
      return address;
    }
    if (lexer_.at_number() || lexer_.peek() == "-") {
      return parse_signed_number();
    }
    Operand operand{.kind = Operand::Kind::name, .negated = lexer_.accept("!")};
    operand.name = lexer_.name();
    if (operand.name == "generic" && lexer_.accept("(")) {
      operand.name = lexer_.name();
      lexer_.expect(")");
    }
    if (lexer_.accept("+") || lexer_.peek() == "-") {
      operand.bits = parse_signed_number().bits;
    }
    return operand;
  }

  Module& module_;
  Lexer lexer_;
  int location_ = -1;
  std::map<std::array<int, 3>, int> places_;
};

}  // namespace

Module parse(std::string text) {
  Module module;
  module.text = std::make_unique<const std::string>(std::move(text));
  Parser(module).parse_module();
  return module;
}

}  // namespace wf::ptx
