// Barriers, and the instructions in which the lanes of a warp work together.
#include <algorithm>

#include "engine/simulator/program/builder.hpp"

namespace wf::sim {
namespace {

template <class T>
T required(std::optional<T> choice) {
  if (!choice) {
    throw Unsupported{};
  }
  return *choice;
}

/// The operands are the results, then `values` values, then the mask of lanes.
void emit_collective(Builder& builder, Collective kind, const Arithmetic& how, std::size_t values) {
  builder.expect_operands(values + 2);
  decltype(Instruction::in) in = Instruction{}.in;
  in[0] = builder.source(values + 1, word_type);
  for (std::size_t i = 1; i <= values; ++i) {
    in.at(i) = builder.source(i, word_type);
  }
  const std::array<Slot, 2> out = builder.destination_pair(0);
  Instruction& instruction = builder.emit(Action::collective);
  instruction.collective = kind;
  instruction.how = how;
  instruction.in = in;
  std::ranges::copy(out, instruction.out.begin());
}

void decode_collective(Opcode& opcode, Builder& builder) {
  required(opcode.take_one_of({"sync"}));
  if (opcode.name() == "elect") {
    emit_collective(builder, Collective::elect, {}, 0);
    return;
  }
  const Arithmetic plain{.type = opcode.take_type()};
  using enum Collective;
  if (opcode.name() == "shfl") {
    const auto mode = opcode.take_as<Collective>({{"up", shuffle_up},
                                                  {"down", shuffle_down},
                                                  {"bfly", shuffle_xor},
                                                  {"idx", shuffle_index}});
    emit_collective(builder, required(mode), plain, 3);
  } else if (opcode.name() == "vote") {
    const auto mode = opcode.take_as<Collective>(
        {{"all", vote_all}, {"any", vote_any}, {"uni", vote_uniform}, {"ballot", ballot}});
    emit_collective(builder, required(mode), plain, 1);
  } else if (opcode.name() == "match") {
    const auto mode = opcode.take_as<Collective>({{"any", match_any}, {"all", match_all}});
    emit_collective(builder, required(mode), plain, 1);
  } else {
    constexpr auto names =
        std::to_array<std::string_view>({"add", "min", "max", "and", "or", "xor"});
    const int operation = required(opcode.take_one_of({"add", "min", "max", "and", "or", "xor"}));
    emit_collective(builder, Collective::reduce, arithmetic_named(names.at(operation), plain.type),
                    1);
  }
}

void decode_barrier(Opcode& opcode, Builder& builder) {
  if (opcode.take("warp")) {
    opcode.take("sync");
    const Slot lanes = builder.source(0, word_type);
    builder.emit(Action::collective).in[0] = lanes;
    return;
  }
  opcode.take("cta");
  const bool reduces = opcode.take("red");
  const BarrierKind kind = required(opcode.take_as<BarrierKind>({{"popc", BarrierKind::count},
                                                                 {"and", BarrierKind::all},
                                                                 {"or", BarrierKind::any},
                                                                 {"arrive", BarrierKind::arrive},
                                                                 {"sync", BarrierKind::sync}}));
  const std::size_t first = reduces ? 1 : 0;
  const bool has_count = builder.operand_count() == (reduces ? 4 : 2);
  const Slot number = builder.source(first, word_type);
  const Slot count = has_count ? builder.source(first + 1, word_type) : zero_slot;
  Slot predicate = zero_slot;
  Slot result = sink_slot;
  if (reduces) {
    opcode.take_type();
    predicate = builder.source(builder.operand_count() - 1, predicate_type);
    result = builder.destination(0);
  }
  Instruction& instruction = builder.emit(Action::barrier);
  instruction.barrier = kind;
  instruction.aligned = opcode.name() == "bar" || opcode.take("aligned");
  instruction.in = {number, count, predicate, zero_slot, zero_slot};
  instruction.out[0] = result;
}

}  // namespace

bool decode_synchronisation(Opcode& opcode, Builder& builder) {
  const std::string_view name = opcode.name();
  if (name == "bar" || name == "barrier") {
    decode_barrier(opcode, builder);
  } else if (name == "shfl" || name == "vote" || name == "match" || name == "redux" ||
             name == "elect") {
    decode_collective(opcode, builder);
  } else if (name == "activemask") {
    opcode.take_type();
    const Slot out = builder.destination(0);
    builder.emit(Action::active_mask).out[0] = out;
  } else if (name == "nanosleep" || name == "griddepcontrol") {
    // The simulator has no clock, and its launches never overlap.
    opcode.take_rest();
    builder.emit(Action::nothing);
  } else {
    return false;
  }
  return true;
}

}  // namespace wf::sim
