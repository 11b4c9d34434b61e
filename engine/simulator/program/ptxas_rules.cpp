#include "engine/simulator/program/ptxas_rules.hpp"

#include <algorithm>

namespace wf::sim {
namespace {

bool computes(const Arithmetic& how, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    const NamedFunction* found =
        how.type.is_float() ? find_float_function(name) : find_integer_function(name);
    return found != nullptr && found->function == how.function;
  });
}

}  // namespace

float issue_slots(const Instruction& instruction) {
  const Arithmetic& how = instruction.how;
  if (!instruction.counted || instruction.action == Action::nothing ||
      instruction.space == AddressSpace::parameter) {
    return 0;
  }
  if (instruction.action != Action::compute) {
    return 1;
  }
  if (computes(how, {"mov"}) || (computes(how, {"cvt"}) && how.bitwise)) {
    return 0;
  }
  const float words = how.type.bits == 64 ? 2 : 1;
  if (computes(how, {"div", "rem", "rcp", "sqrt"})) {
    return words * (how.type.is_float() ? 10.0F : 20.0F);
  }
  return computes(how, {"mul.lo", "mul.hi", "mad.lo", "mad.hi"}) ? words * words : words;
}

// It unrolls a loop that only loads and computes, and that compares a counter with a constant step.
unsigned unroll_factor(const Program& program, std::uint32_t pc) {
  const Instruction& branch = program.code[pc];
  if (branch.action != Action::branch || !branch.guarded || branch.target > pc) {
    return 1;
  }
  const auto body = std::span(program.code).subspan(branch.target, pc - branch.target);
  const auto is_plain = [](const Instruction& each) {
    return !each.no_unroll && (each.action == Action::compute ||
                               (each.action == Action::load && !each.order.is_volatile));
  };
  const auto test =
      std::ranges::find(body, branch.guard, [](const Instruction& each) { return each.out[0]; });
  if (test == body.end() || !std::ranges::all_of(body, is_plain)) {
    return 1;
  }
  const auto steps_counter = [&](const Instruction& each) {
    return (each.out[0] == test->in[0] || each.out[0] == test->in[1]) &&
           computes(each.how, {"add"}) && each.in[0] == each.out[0] &&
           (each.in[1] & constant_flag) != 0;
  };
  return std::ranges::any_of(body, steps_counter) ? 4 : 1;
}

}  // namespace wf::sim
