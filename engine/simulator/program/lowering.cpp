// Walks a kernel and the functions that it calls, and handles the flow of control.
#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "engine/simulator/program/builder.hpp"

namespace wf::sim {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::size_t max_statements = 1 << 19;
constexpr std::size_t max_call_depth = 64;
constexpr std::uint64_t max_parameter_bytes = 32764;

class Lowering {
 public:
  Lowering(const ptx::Module& module, Program& program)
      : module_(module), program_(program), builder_(module, program) {}

  void lower_entry(const ptx::Function& entry) {
    Frame frame{.function = &entry};
    for (std::uint32_t i = 0; i < entry.results + entry.parameters; ++i) {
      const ptx::Variable& variable = entry.variables[i];
      const std::uint32_t offset =
          (program_.parameter_bytes + variable.alignment - 1) & -variable.alignment;
      if (offset + variable.bytes > max_parameter_bytes) {
        throw ptx::SyntaxError("the kernel's parameters are larger than any GPU allows");
      }
      program_.parameters.push_back({offset, static_cast<std::uint32_t>(variable.bytes)});
      program_.parameter_bytes = offset + program_.parameters.back().bytes;
      frame.arguments.push_back(far_address(parameter_window) + offset);
    }
    find_own_lines(entry);
    lower_function(frame, 0);
    const int last_line = program_.code.empty() ? 0 : program_.code.back().line;
    program_.code.push_back({.action = Action::exit, .line = last_line});
  }

 private:
  struct Jump {
    std::size_t instruction = 0;
    std::size_t statement = 0;  // the target; one past the last for a return
  };

  /// For each location, the innermost line of the kernel's own file; 0 if there is none.
  void find_own_lines(const ptx::Function& entry) {
    const auto located = std::ranges::find_if(
        entry.body, [](const ptx::Statement& statement) { return statement.location >= 0; });
    int outermost = located == entry.body.end() ? -1 : located->location;
    while (outermost >= 0 && module_.locations[outermost].caller >= 0) {
      outermost = module_.locations[outermost].caller;
    }
    const int file = outermost < 0 ? -1 : module_.locations[outermost].file;
    for (const ptx::Location& location : module_.locations) {
      const int caller_line = location.caller < 0 ? 0 : own_lines_[location.caller];
      own_lines_.push_back(location.file == file && location.line > 0 ? location.line
                                                                      : caller_line);
    }
  }

  void lower_function(const Frame& frame, int line) {
    const std::vector<ptx::Statement>& body = frame.function->body;
    callers_.push_back(frame.function);
    std::vector<std::uint32_t> starts;
    std::vector<Jump> jumps;
    for (const ptx::Statement& statement : body) {
      if (++statements_ + program_.code.size() > 2 * max_statements) {
        throw ptx::SyntaxError(fmt::format(
            "the kernel has over {} instructions once its calls are inlined", max_statements));
      }
      starts.push_back(static_cast<std::uint32_t>(program_.code.size()));
      // Code that the compiler gave no line of this file stays with the line before.
      if (statement.location >= 0 && own_lines_[statement.location] > 0) {
        line = own_lines_[statement.location];
      }
      if (!statement.opcode.empty()) {
        lower_statement(frame, statement, line, jumps);
      }
    }
    starts.push_back(static_cast<std::uint32_t>(program_.code.size()));
    for (const Jump& jump : jumps) {
      program_.code[jump.instruction].target = starts[jump.statement];
    }
    callers_.pop_back();
  }

  void lower_statement(const Frame& frame, const ptx::Statement& statement, int line,
                       std::vector<Jump>& jumps) {
    const std::size_t earlier_jumps = jumps.size();
    try {
      builder_.begin(frame, statement, line);
      Opcode opcode(statement.opcode);
      if (opcode.name() == "call") {
        lower_call(line);
        return;
      }
      if (!decode_flow(opcode, *frame.function, statement, jumps) &&
          !decode_memory(opcode, builder_) && !decode_async(opcode, builder_) &&
          !decode_synchronisation(opcode, builder_)) {
        decode_arithmetic(opcode, builder_);
      }
      if (!opcode.exhausted()) {
        throw Unsupported{};
      }
    } catch (const Unsupported& unsupported) {
      builder_.abandon();
      jumps.resize(earlier_jumps);
      builder_.emit_message(Action::unsupported, reason_for(statement, unsupported));
    }
  }

  static std::string reason_for(const ptx::Statement& statement, const Unsupported& unsupported) {
    return unsupported.reason.empty()
               ? fmt::format("the instruction {} is not simulated", statement.opcode)
               : unsupported.reason;
  }

  static std::uint32_t find_label(const ptx::Function& function, const ptx::Statement& from,
                                  const ptx::Operand& label) {
    for (auto scope = static_cast<int>(from.scope); scope >= 0;
         scope = function.scopes[scope].parent) {
      const auto& labels = function.scopes[scope].labels;
      if (const auto found = labels.find(label.name); found != labels.end()) {
        return found->second;
      }
    }
    throw Unsupported{};
  }

  Instruction& emit_jump(std::size_t statement, std::vector<Jump>& jumps) {
    jumps.push_back({program_.code.size(), statement});
    return builder_.emit(Action::branch);
  }

  bool decode_flow(Opcode& opcode, const ptx::Function& function, const ptx::Statement& statement,
                   std::vector<Jump>& jumps) {
    const std::string_view name = opcode.name();
    opcode.take(name == "bra" || name == "ret" || name == "brx" ? "uni" : "");
    if (name == "bra") {
      emit_jump(find_label(function, statement, builder_.operand(0)), jumps);
    } else if (name == "exit" || (name == "ret" && callers_.size() == 1)) {
      builder_.emit(Action::exit);
    } else if (name == "ret") {
      emit_jump(function.body.size(), jumps);
    } else if (name == "trap") {
      builder_.emit_message(Action::trap, "the kernel trapped");
    } else if (name == "brx" && opcode.take("idx") && statement.guard.empty()) {
      lower_switch(function, statement, jumps);
    } else {
      return false;
    }
    return true;
  }

  /// A table of targets becomes a row of comparisons.
  void lower_switch(const ptx::Function& function, const ptx::Statement& statement,
                    std::vector<Jump>& jumps) {
    const Slot index = builder_.source(0, word_type);
    const Slot matches = builder_.temporary();
    const ptx::Statement& table =
        function.body[find_label(function, statement, builder_.operand(1))];
    for (std::size_t i = 0; i < table.operands.size(); ++i) {
      builder_.compute("setp", word_type, matches, {index, builder_.constant(i)});
      program_.code.back().how.outcomes = when_equal;
      Instruction& jump = emit_jump(find_label(function, statement, table.operands[i]), jumps);
      jump.guarded = true;
      jump.guard = matches;
    }
    builder_.emit_message(Action::trap, "a switch has no such case");
  }

  void lower_call(int line) {
    const std::size_t named = builder_.operand(0).kind == Kind::list ? 1 : 0;
    const std::string_view name = builder_.operand(named).name;
    const auto callee = module_.functions.find(name);
    if (name == "__assertfail") {
      builder_.emit_message(Action::trap, "an assertion failed");
      return;
    }
    if (name == "vprintf") {
      builder_.emit(Action::nothing);
      return;
    }
    if (decode_launch(name, builder_)) {
      return;
    }
    if (callee == module_.functions.end()) {
      throw Unsupported{name.starts_with('%')
                            ? "it calls a function through a pointer"
                            : fmt::format("it calls the library function {}", name)};
    }
    if (std::ranges::count(callers_, &callee->second) > 0 || callers_.size() > max_call_depth) {
      throw Unsupported{"it calls a function recursively"};
    }
    const Frame frame = bind_arguments(callee->second, named);
    // Lanes whose guard is false jump over the body.
    const std::size_t call = program_.code.size();
    Instruction& skip = builder_.emit(Action::nothing);
    skip.action = skip.guarded ? Action::branch : Action::nothing;
    skip.guard_negated = !skip.guard_negated;
    lower_function(frame, line);
    program_.code[call].target = static_cast<std::uint32_t>(program_.code.size());
  }

  /// The callee's results and parameters are the caller's variables under other names.
  Frame bind_arguments(const ptx::Function& callee, std::size_t named) {
    Frame frame{.function = &callee};
    for (std::size_t i = 0; i < builder_.operand_count(); ++i) {
      if (i != named) {
        for (const ptx::Operand& argument : builder_.operand(i).items) {
          frame.arguments.push_back(builder_.address_of(argument));
        }
      }
    }
    if (frame.arguments.size() != callee.results + callee.parameters) {
      throw Unsupported{};
    }
    return frame;
  }

  const ptx::Module& module_;
  Program& program_;
  Builder builder_;
  std::vector<int> own_lines_;
  std::vector<const ptx::Function*> callers_;
  std::size_t statements_ = 0;
};

/// A compare-and-swap loop starts from a plain read of its word. A stale value only causes a retry,
/// so that read is treated as atomic.
void mark_reads_before_swaps(Program& program) {
  std::vector<bool> compared(program.registers);
  const auto mark = [&](Slot slot) {
    const bool is_new = slot != sink_slot && slot < program.registers && !compared[slot];
    if (is_new) {
      compared[slot] = true;
    }
    return is_new;
  };
  const LaneFunction swap = arithmetic_named("atomic cas", word_type).function;
  for (bool changed = true; std::exchange(changed, false);) {
    for (Instruction& each : program.code | std::views::reverse) {
      if (each.action == Action::atomic && each.how.function == swap) {
        changed |= mark(each.in[1]);
      } else if (compared[each.out[0]] && each.action == Action::compute && each.how.bitwise) {
        changed |= mark(each.in[0]);
        changed |= mark(each.in[1]);
      } else if (compared[each.out[0]] && each.action == Action::load) {
        each.order.atomic = true;
      }
    }
  }
}

void mark_observing_atomics(Program& program) {
  std::vector<bool> read(program.registers);
  for (const Instruction& instruction : program.code) {
    for (const Slot slot : instruction.in) {
      if (slot < program.registers) {
        read[slot] = true;
      }
    }
  }
  for (Instruction& instruction : program.code) {
    if (instruction.action == Action::atomic) {
      instruction.order.observes = read[instruction.out[0]];
    }
  }
}

}  // namespace

Program lower(const ptx::Module& module, const ptx::Function& entry) {
  Program program;
  Lowering(module, program).lower_entry(entry);
  mark_reads_before_swaps(program);
  mark_observing_atomics(program);
  rank_instructions(program.code);
  return program;
}

}  // namespace wf::sim
