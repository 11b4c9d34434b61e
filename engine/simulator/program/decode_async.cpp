// cp.async, mbarrier and the barrier of a cluster.
#include <algorithm>

#include "engine/simulator/program/builder.hpp"

namespace wf::sim {
namespace {

Instruction& emit_async(Builder& builder, Async kind, std::initializer_list<Slot> in = {}) {
  Instruction& instruction = builder.emit(Action::async);
  instruction.async = kind;
  std::ranges::copy(in, instruction.in.begin());
  return instruction;
}

/// A load into temporaries and a deferred store, so that both are counted and checked as usual.
void decode_copy(Opcode& opcode, Builder& builder) {
  const std::size_t operands = builder.operand_count() - (opcode.take("L2::cache_hint") ? 1 : 0);
  opcode.drop_with_prefix("L2::");
  const std::uint64_t bytes = builder.operand(2).bits;
  if (!opcode.take_one_of({"ca", "cg"}) || !opcode.take_one_of({"shared", "shared::cta"}) ||
      !opcode.take("global") || (bytes != 4 && bytes != 8 && bytes != 16)) {
    throw Unsupported{};
  }
  const Slot to = builder.address(0);
  const Slot from = builder.address(1);
  Slot limit = builder.source(operands == 4 ? 3 : 2, word_type);
  if (operands == 4 && builder.is_predicate(3)) {  // whether to ignore the source
    limit = builder.compute("selp", word_type, builder.temporary(),
                            {zero_slot, builder.constant(bytes), limit});
  }
  std::array<Slot, 4> words{};
  std::ranges::generate(words, [&] { return builder.temporary(); });

  Instruction& load = builder.emit(Action::load);
  load.space = AddressSpace::global;
  load.width = static_cast<std::uint8_t>(bytes / 4);
  load.limited = true;
  load.in[0] = from;
  load.in[1] = limit;
  load.out = words;

  Instruction& store = builder.emit(Action::store);
  store.space = AddressSpace::shared;
  store.width = static_cast<std::uint8_t>(bytes / 4);
  store.deferred = true;
  store.in = {to, words[0], words[1], words[2], words[3]};
}

void decode_bulk_copy(Opcode& opcode, Builder& builder) {
  // A copy to global memory completes at once, so committing and waiting do nothing.
  if (opcode.take_one_of({"commit_group", "wait_group", "prefetch"})) {
    opcode.take_rest();
    builder.emit(Action::nothing);
    return;
  }
  const bool signals = opcode.take("mbarrier::complete_tx::bytes");
  if (!signals && !opcode.take("bulk_group")) {
    throw Unsupported{};
  }
  opcode.drop_with_prefix("shared::");
  opcode.take("global");
  opcode.take("L2::cache_hint");
  emit_async(builder, Async::bulk_copy,
             {signals ? builder.address(3) : zero_slot, builder.address(0), builder.address(1),
              builder.source(2, word_type)});
}

/// Every arrival releases here, and every successful test acquires.
void drop_barrier_qualifiers(Opcode& opcode) {
  opcode.take_one_of({"release", "acquire", "relaxed"});
  opcode.take_one_of({"cta", "cluster"});
  opcode.take_one_of({"shared", "shared::cta", "shared::cluster"});
  opcode.take("b64");
}

void decode_async_copy(Opcode& opcode, Builder& builder) {
  if (opcode.take("bulk")) {
    decode_bulk_copy(opcode, builder);
  } else if (opcode.take("commit_group")) {
    emit_async(builder, Async::commit_copies);
  } else if (opcode.take("wait_group")) {
    emit_async(builder, Async::wait_for_copies, {zero_slot, builder.source(0, word_type)});
  } else if (opcode.take("wait_all")) {
    emit_async(builder, Async::commit_copies);
    emit_async(builder, Async::wait_for_copies);
  } else if (opcode.take("mbarrier") && opcode.take("arrive")) {
    drop_barrier_qualifiers(opcode);
    emit_async(builder, Async::track_copies,
               {builder.address(0), builder.constant(opcode.take("noinc") ? 1 : 0)});
  } else {
    decode_copy(opcode, builder);
  }
}

void decode_mbarrier(Opcode& opcode, Builder& builder) {
  drop_barrier_qualifiers(opcode);
  const bool expects = opcode.take("expect_tx");
  if (const auto drops = opcode.take_one_of({"arrive", "arrive_drop"})) {
    opcode.take("noComplete");
    const Slot one = builder.constant(1);
    const Slot last = builder.operand_count() == 3 ? builder.source(2, word_type) : one;
    const Slot phase = builder.destination(0);
    emit_async(builder, *drops == 1 ? Async::arrive_and_drop : Async::arrive,
               {builder.address(1), expects ? one : last, expects ? last : zero_slot})
        .out[0] = phase;
  } else if (expects) {
    emit_async(builder, Async::arrive,
               {builder.address(0), zero_slot, builder.source(1, word_type)});
  } else if (opcode.take_one_of({"test_wait", "try_wait"})) {
    const Slot ended = builder.destination(0);
    emit_async(builder, opcode.take("parity") ? Async::test_parity : Async::test_phase,
               {builder.address(1), builder.source(2, long_type)})
        .out[0] = ended;
  } else if (opcode.take("init")) {
    emit_async(builder, Async::init, {builder.address(0), builder.source(1, word_type)});
  } else if (opcode.take("inval")) {
    builder.emit(Action::nothing);
  } else {
    throw Unsupported{};
  }
}

}  // namespace

bool decode_async(Opcode& opcode, Builder& builder) {
  const std::string_view name = opcode.name();
  if (name == "cp" && opcode.take("async")) {
    decode_async_copy(opcode, builder);
  } else if (name == "mbarrier") {
    decode_mbarrier(opcode, builder);
  } else if (name == "barrier" && opcode.take("cluster")) {
    opcode.take("aligned");
    opcode.take_one_of({"release", "acquire"});
    const bool releases = !opcode.take("relaxed");
    const bool waits = opcode.take_one_of({"arrive", "wait"}) == 1;
    emit_async(builder, waits ? Async::cluster_wait : Async::cluster_arrive).order.release =
        releases;
  } else {
    return false;
  }
  return true;
}

}  // namespace wf::sim
