// Instructions that only compute. One with several results, or with a carry, becomes several.
#include <algorithm>
#include <utility>

#include "engine/simulator/program/builder.hpp"
#include "engine/simulator/program/float_format.hpp"

namespace wf::sim {
namespace {

using Kind = ptx::Operand::Kind;

const NamedFunction& function_named(std::string_view name, ScalarType type) {
  const NamedFunction* found =
      type.is_float() ? find_float_function(name) : find_integer_function(name);
  if (found == nullptr) {
    throw Unsupported{};
  }
  return *found;
}

void emit(Builder& builder, const Arithmetic& how, unsigned result_bytes, Slot out,
          std::span<const Slot> in) {
  Instruction& instruction = builder.emit(Action::compute);
  instruction.how = how;
  instruction.result_bytes = static_cast<std::uint8_t>(result_bytes);
  instruction.out[0] = out;
  std::ranges::copy(in, instruction.in.begin());
}

constexpr std::array roundings{Rounding::nearest, Rounding::toward_zero, Rounding::down,
                               Rounding::up};

Rounding take_rounding(Opcode& opcode) {
  return roundings.at(opcode.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0));
}

/// mov, which also packs a list of registers into one, or unpacks it.
void decode_move(Opcode& opcode, Builder& builder) {
  ScalarType type = opcode.take_type();
  type = type.packed ? word_type : type;
  builder.expect_operands(2);
  const bool unpacks = builder.operand(0).kind == Kind::list;
  if (!unpacks && builder.operand(1).kind != Kind::list) {
    builder.compute("mov", type, builder.destination(0), {builder.source(1, type)});
    return;
  }
  const std::vector<ptx::Operand>& parts = builder.operand(unpacks ? 0 : 1).items;
  if ((parts.size() != 2 && parts.size() != 4) || type.bits < 8 * parts.size()) {
    throw Unsupported{};
  }
  const Slot width = builder.constant(type.bits / parts.size());
  Slot whole = unpacks ? builder.source(1, type) : zero_slot;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Slot start = builder.constant(i * type.bits / parts.size());
    if (unpacks) {
      builder.compute("bfe", type, builder.destination(parts[i]), {whole, start, width});
    } else {
      const Slot out = i + 1 == parts.size() ? builder.destination(0) : builder.temporary();
      whole =
          builder.compute("bfi", type, out, {builder.source(parts[i], type), whole, start, width});
    }
  }
}

/// Only a conversion to a pair of 8-bit floats has .satfinite.
void decode_fp8_conversion(Opcode& opcode, Builder& builder, std::string_view format) {
  ScalarType wide = opcode.take_type();
  const bool halves = std::exchange(wide.packed, false);
  const bool narrows = opcode.take("satfinite");
  if (!opcode.take("rn") || wide.kind != NumberKind::ieee_float) {
    throw Unsupported{};
  }
  Arithmetic how = arithmetic_named(std::string(narrows ? "to " : "from ").append(format), wide);
  how.saturate = opcode.take("relu");
  builder.expect_operands(halves ? 2 : 3);
  emit(builder, how, narrows ? 2 : 4, builder.destination(0),
       std::array{builder.source(1, wide), halves ? zero_slot : builder.source(2, wide)});
}

void decode_conversion(Opcode& opcode, Builder& builder) {
  for (const std::string_view format : {"e4m3x2", "e5m2x2"}) {
    if (opcode.take(format)) {
      decode_fp8_conversion(opcode, builder, format);
      return;
    }
  }
  ScalarType to = opcode.take_type();
  const ScalarType from = opcode.take_type();
  const bool packs = std::exchange(to.packed, false);
  Arithmetic how = arithmetic_named("cvt", from.is_float() ? from : to);
  how.type = to;
  how.other_type = from;
  const std::optional<int> to_integer = opcode.take_one_of({"rni", "rzi", "rmi", "rpi"});
  how.to_integer = to_integer.has_value();
  how.rounding = to_integer ? roundings.at(*to_integer) : take_rounding(opcode);
  how.flush_subnormals = opcode.take("ftz");
  how.saturate = opcode.take("sat");
  how.bitwise &= !how.saturate;
  builder.expect_operands(packs ? 3 : 2);
  if (from.packed) {
    throw Unsupported{};
  }
  if (!packs) {
    // A narrow integer is extended to fill its register.
    emit(builder, how, how.bitwise ? 8 : to.bytes(), builder.destination(0),
         std::array{builder.source(1, from)});
    return;
  }
  const Slot upper = builder.temporary();
  const Slot lower = builder.temporary();
  const Slot half = builder.constant(16);
  emit(builder, how, 2, upper, std::array{builder.source(1, from)});
  emit(builder, how, 2, lower, std::array{builder.source(2, from)});
  builder.compute("bfi", word_type, builder.destination(0), {upper, lower, half, half});
}

std::uint8_t take_outcomes(Opcode& opcode) {
  // In the order of their sets of outcomes, from 1.
  if (const auto found = opcode.take_one_of({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan",
                                             "ltu", "equ", "leu", "gtu", "neu", "geu"})) {
    return static_cast<std::uint8_t>(*found + 1);
  }
  constexpr std::array<std::uint8_t, 4> unsigned_outcomes = {
      when_less, when_less | when_equal, when_greater, when_greater | when_equal};
  if (const auto found = opcode.take_one_of({"lo", "ls", "hi", "hs"})) {
    return unsigned_outcomes.at(*found);
  }
  throw Unsupported{};
}

Slot emit_comparison(Opcode& opcode, Builder& builder, ScalarType type, Slot out) {
  Arithmetic how = arithmetic_named("setp", type);
  how.outcomes = take_outcomes(opcode);
  how.flush_subnormals = opcode.take("ftz");
  emit(builder, how, type.packed ? 4 : 1, out,
       std::array{builder.source(1, type), builder.source(2, type)});
  return out;
}

/// Moves a comparison's outcome to `out`, combined with the last operand if the opcode asks.
Slot combine(Builder& builder, std::optional<int> logic, Slot outcome, Slot out) {
  constexpr auto names = std::to_array<std::string_view>({"and", "or", "xor"});
  builder.expect_operands(logic ? 4 : 3);
  if (!logic) {
    return builder.compute("mov", predicate_type, out, {outcome});
  }
  return builder.compute(names.at(*logic), predicate_type, out,
                         {outcome, builder.source(3, predicate_type)});
}

void decode_set_predicate(Opcode& opcode, Builder& builder) {
  const ScalarType type = opcode.take_type();
  const std::optional<int> logic = opcode.take_one_of({"and", "or", "xor"});
  const auto [first, second] = builder.destination_pair(0);
  if (!logic && second == sink_slot) {
    builder.expect_operands(3);
    emit_comparison(opcode, builder, type, first);
    return;
  }
  const Slot outcome = emit_comparison(opcode, builder, type, builder.temporary());
  // The second result is that of the upper halves, or else the opposite of the first.
  const Slot other = builder.temporary();
  builder.compute(type.packed ? "shr" : "not", word_type, other, {outcome, builder.constant(16)});
  combine(builder, logic, other, other);
  combine(builder, logic, outcome, first);
  builder.compute("mov", predicate_type, second, {other});
}

void decode_set(Opcode& opcode, Builder& builder) {
  ScalarType to = opcode.take_type();
  const ScalarType from = opcode.take_type();
  const std::optional<int> logic = opcode.take_one_of({"and", "or", "xor"});
  Slot outcome = emit_comparison(opcode, builder, from, builder.temporary());
  std::uint64_t truth = to.is_float() ? float_bits(to, 1, Rounding::nearest) : low_bits(to.bits);
  if (from.packed && !logic) {
    truth |= truth << 16;
    to = {.bits = 16, .packed = true};
  } else if (from.packed) {
    throw Unsupported{};
  } else {
    outcome = combine(builder, logic, outcome, outcome);
  }
  builder.compute("selp", to, builder.destination(0),
                  {builder.constant(truth), zero_slot, outcome});
}

/// add.cc, addc, sub.cc, subc, mad.cc and madc.
void decode_with_carry(Opcode& opcode, Builder& builder, bool carries_out) {
  const ScalarType type = opcode.take_type();
  const bool multiplies = opcode.name().starts_with("mad");
  const bool subtracts = opcode.name().starts_with("sub");
  builder.expect_operands(multiplies ? 4 : 3);
  Slot a = builder.source(1, type);
  Slot b = builder.source(2, type);
  if (multiplies) {
    a = builder.compute(opcode.take_one_of({"lo", "hi"}) == 1 ? "mul.hi" : "mul.lo", type,
                        builder.temporary(), {a, b});
    b = builder.source(3, type);
  }
  const Slot carry = opcode.name().ends_with('c') ? Builder::carry_flag() : zero_slot;
  const Slot result = builder.compute(subtracts ? "sub with borrow" : "add with carry", type,
                                      builder.temporary(), {a, b, carry});
  if (carries_out) {
    builder.compute(subtracts ? "borrow out" : "carry out", type, Builder::carry_flag(),
                    {a, b, carry});
  }
  builder.compute("mov", type, builder.destination(0), {result});
}

void decode_select(Opcode& opcode, Builder& builder) {
  const ScalarType type = opcode.take_type();
  builder.expect_operands(4);
  builder.compute(
      "selp", type, builder.destination(0),
      {builder.source(1, type), builder.source(2, type), builder.source(3, predicate_type)});
}

void decode_plain(Opcode& opcode, Builder& builder) {
  Arithmetic how{.type = opcode.take_type()};
  if (opcode.name() == "dp4a" || opcode.name() == "dp2a") {
    how.other_type = opcode.take_type();
  } else if (opcode.name() == "vabsdiff4" && !(opcode.take("u32") && opcode.take("u32"))) {
    throw Unsupported{};
  }
  if (how.type.is_float()) {
    how.rounding = take_rounding(opcode);
    how.flush_subnormals = opcode.take("ftz");
    how.saturate = opcode.take("sat");
    how.keep_nan = opcode.take("NaN");
    opcode.take_one_of({"approx", "full"});
  }
  const std::string name = opcode.take_rest();
  const NamedFunction& function = function_named(name, how.type);
  how.function = function.function;
  how.bitwise = function.bitwise;
  builder.expect_operands(function.operands + 1);
  std::vector<Slot> in;
  for (int i = 1; i <= function.operands; ++i) {
    in.push_back(builder.source(i, how.type));
  }
  emit(builder, how, name.ends_with(".wide") ? 8 : how.type.bytes(), builder.destination(0), in);
}

}  // namespace

Arithmetic arithmetic_named(std::string_view name, ScalarType type) {
  const NamedFunction& function = function_named(name, type);
  return {.function = function.function, .type = type, .bitwise = function.bitwise};
}

void decode_arithmetic(Opcode& opcode, Builder& builder) {
  const std::string_view name = opcode.name();
  const bool carries_out =
      (name.starts_with("add") || name.starts_with("sub") || name.starts_with("mad")) &&
      opcode.take("cc");
  if (carries_out || name == "addc" || name == "subc" || name == "madc") {
    decode_with_carry(opcode, builder, carries_out);
  } else if (name == "mov") {
    decode_move(opcode, builder);
  } else if (name == "cvt") {
    decode_conversion(opcode, builder);
  } else if (name == "setp") {
    decode_set_predicate(opcode, builder);
  } else if (name == "set") {
    decode_set(opcode, builder);
  } else if (name == "selp") {
    decode_select(opcode, builder);
  } else {
    decode_plain(opcode, builder);
  }
}

}  // namespace wf::sim
