// What the decoders share: the statement at hand, the meaning of its names, and the growing code.
#pragma once

#include <map>
#include <unordered_map>

#include "engine/simulator/program/opcode.hpp"
#include "engine/simulator/program/program.hpp"

namespace wf::sim {

/// One inlined copy of a function.
struct Frame {
  const ptx::Function* function = nullptr;
  std::vector<Address> arguments;  // of its results and parameters
};

/// Recursion is not supported, so each function needs only one set of registers and one piece of
/// local memory, however often it is inlined.
class Builder {
 public:
  Builder(const ptx::Module& module, Program& program);

  void begin(const Frame& frame, const ptx::Statement& statement, int line);

  /// These throw Unsupported for an operand that is missing or of the wrong kind.
  const ptx::Operand& operand(std::size_t index) const;
  std::size_t operand_count() const { return statement_->operands.size(); }
  void expect_operands(std::size_t count) const;
  Slot source(const ptx::Operand& operand, ScalarType type);
  Slot source(std::size_t index, ScalarType type) { return source(operand(index), type); }
  bool is_predicate(std::size_t index) const;
  Slot destination(const ptx::Operand& operand);
  Slot destination(std::size_t index) { return destination(operand(index)); }
  /// For "d" or "d|p".
  std::array<Slot, 2> destination_pair(std::size_t index);
  /// For "[base + offset]", as one value.
  Slot address(std::size_t index);
  Address address_of(const ptx::Operand& variable);

  /// Of the local memory for a DeviceLaunch and its arguments.
  Address launch_buffer();

  Slot constant(std::uint64_t bits);
  /// Lasts until the next statement.
  Slot temporary();
  static Slot carry_flag() { return sink_slot + 1; }

  /// Appends an instruction with the statement's guard and line.
  Instruction& emit(Action action);
  /// Appends an integer instruction by its name, and returns `out`.
  Slot compute(std::string_view name, ScalarType type, Slot out, std::initializer_list<Slot> in);
  void emit_message(Action action, std::string message);
  /// Forgets what was emitted for this statement.
  void abandon();

 private:
  struct Symbol {
    const ptx::Variable* variable = nullptr;
    std::uint32_t member = 0;  // of a family of registers
  };

  Symbol find(std::string_view name) const;
  Slot register_of(const Symbol& symbol);
  Slot new_register();
  Slot special(std::string_view name);
  Address place(const ptx::Variable& variable);
  Address place_shared(const SharedVariable& variable);

  const ptx::Module& module_;
  Program& program_;
  const Frame* frame_ = nullptr;
  const ptx::Statement* statement_ = nullptr;
  int line_ = 0;
  std::size_t first_emitted_ = 0;
  std::optional<Slot> guard_;
  std::vector<Slot> temporaries_;
  std::size_t temporaries_used_ = 0;
  std::map<std::pair<const ptx::Variable*, std::uint32_t>, Slot> registers_;
  std::unordered_map<const ptx::Variable*, Address> addresses_;
  std::unordered_map<std::uint64_t, Slot> constants_;
  Address launch_buffer_ = 0;
};

// Each returns false, having done nothing, for an opcode that is not of its kind.
bool decode_memory(Opcode& opcode, Builder& builder);
bool decode_async(Opcode& opcode, Builder& builder);
bool decode_synchronisation(Opcode& opcode, Builder& builder);
/// For a call of the function with that name.
bool decode_launch(std::string_view function, Builder& builder);
/// Takes whatever is left, or throws Unsupported.
void decode_arithmetic(Opcode& opcode, Builder& builder);

/// Throws Unsupported if there is no such function for the type.
Arithmetic arithmetic_named(std::string_view name, ScalarType type);

}  // namespace wf::sim
