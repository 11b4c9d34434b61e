// PTX as it is written: declarations, labels and instructions, with no meaning given to an opcode.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace wf::ptx {

/// The text is not PTX, or is beyond a limit. The message names the line of the PTX.
class SyntaxError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Kind {
    name,     // `name`, plus `bits` if it is a variable
    integer,  // `bits`
    f32,      // `bits`
    f64,      // `bits`
    address,  // [items[0] + bits]
    list,     // {a, b} or (a, b)
    pair,     // a|b
  };
  Kind kind = Kind::integer;
  bool negated = false;  // !predicate
  std::string_view name;
  std::uint64_t bits = 0;
  std::vector<Operand> items;
};

enum class Space { reg, global, constant, shared, local, param };

struct Variable {
  Space space = Space::reg;
  std::string_view name;
  std::string_view type;  // without the dot
  std::uint32_t element_bytes = 0;
  std::uint64_t bytes = 0;
  std::uint32_t alignment = 1;
  std::uint32_t family = 0;  // %r<5> declares a family of 5 registers
  bool external = false;
  std::vector<Operand> initial;
};

/// A place in the C++ source.
struct Location {
  int file = 0;
  int line = 0;
  int caller = -1;  // where this code was inlined, as an earlier entry of Module::locations
};

struct Statement {
  std::string_view opcode;  // with its modifiers; empty for a label
  std::string_view guard;
  bool guard_negated = false;
  std::vector<Operand> operands;  // for a label, its table of branch targets if it has one
  std::uint32_t scope = 0;
  int location = -1;
  bool no_unroll = false;  // it follows .pragma "nounroll"
};

/// What a pair of braces declares.
struct Scope {
  int parent = -1;
  std::unordered_map<std::string_view, std::uint32_t> variables;  // into Function::variables
  std::unordered_map<std::string_view, std::uint32_t> labels;     // into Function::body
};

struct Function {
  std::string_view name;
  bool is_entry = false;
  std::uint64_t cluster_blocks = 1;  // as __cluster_dims__ fixes it; 0 for more dimensions than one
  std::uint64_t max_threads = UINT64_MAX;  // as __launch_bounds__ limits them
  std::vector<Variable> variables;         // the results, then the parameters, then all others
  std::uint32_t results = 0;
  std::uint32_t parameters = 0;
  std::vector<Scope> scopes;
  std::vector<Statement> body;
};

struct Module {
  std::unique_ptr<const std::string> text;  // every string_view points into it
  std::vector<Variable> variables;
  std::unordered_map<std::string_view, std::uint32_t> variable_index;
  std::unordered_map<std::string_view, Function> functions;  // those with a body
  std::vector<Location> locations;
  std::map<int, std::string_view> files;
};

/// Throws SyntaxError.
Module parse(std::string text);

}  // namespace wf::ptx
