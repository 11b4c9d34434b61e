// Loads, stores, atomics, fences and the instructions on addresses.
#include "engine/simulator/program/builder.hpp"

namespace wf::sim {
namespace {

using Kind = ptx::Operand::Kind;

AddressSpace take_space(Opcode& opcode) {
  using enum AddressSpace;
  // clang-format off
  return opcode.take_as<AddressSpace>({{"global", global}, {"shared", shared}, {"shared::cta", shared},
      {"shared::cluster", shared}, {"local", local}, {"const", constant}, {"param", parameter},
      {"param::entry", parameter}, {"param::func", parameter}}).value_or(generic);
  // clang-format on
}

MemoryOrder take_order(Opcode& opcode) {
  MemoryOrder order;
  order.release = opcode.take_one_of({"release", "acq_rel", "sc"}).has_value();
  order.atomic = order.release || opcode.take_one_of({"relaxed", "acquire"});
  order.block_scope = opcode.take_one_of({"cta", "cluster", "gpu", "gl", "sys"}) == 0;
  order.is_volatile = opcode.take("volatile");
  return order;
}

/// The parts that all accesses have. Caches are not simulated, so hints for them are dropped.
Instruction take_access(Opcode& opcode, Builder& builder, std::size_t address_index,
                        std::size_t operands) {
  Instruction access;
  access.space = take_space(opcode);
  access.order = take_order(opcode);
  access.how.type = opcode.take_type();
  builder.expect_operands(operands + (opcode.take("L2::cache_hint") ? 1 : 0));
  opcode.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  opcode.take("nc");
  opcode.take("weak");
  opcode.drop_with_prefix("L1::");
  opcode.drop_with_prefix("L2::");
  const ptx::Operand& address = builder.operand(address_index);
  if (address.kind != Kind::address || address.items.size() != 1) {
    throw Unsupported{};
  }
  access.in[0] = builder.source(address.items[0], long_type);
  access.offset = address.bits;
  return access;
}

void emit_access(Builder& builder, Action action, const Instruction& access) {
  Instruction& instruction = builder.emit(action);
  instruction.in = access.in;
  instruction.out = access.out;
  instruction.how = access.how;
  instruction.space = access.space;
  instruction.width = access.width;
  instruction.order = access.order;
  instruction.offset = access.offset;
}

std::uint8_t take_width(Opcode& opcode) {
  return static_cast<std::uint8_t>(1 << (opcode.take_one_of({"v2", "v4"}).value_or(-1) + 1));
}

/// The registers of "a" or "{a, b}", which must be as many as the access moves.
std::span<const ptx::Operand> elements_of(const ptx::Operand& data, const Instruction& access) {
  const auto elements = data.kind == Kind::list ? std::span(data.items) : std::span(&data, 1);
  if (elements.size() != access.width || access.width * access.how.type.bytes() > 16) {
    throw Unsupported{};
  }
  return elements;
}

void decode_transfer(Opcode& opcode, Builder& builder, Action action) {
  const bool loads = action == Action::load;
  Instruction access = take_access(opcode, builder, loads ? 1 : 0, 2);
  access.width = take_width(opcode);
  access.order.observes = loads && access.order.atomic;
  const auto elements = elements_of(builder.operand(loads ? 0 : 1), access);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (loads) {
      access.out.at(i) = builder.destination(elements[i]);
    } else {
      access.in.at(i + 1) = builder.source(elements[i], access.how.type);
    }
  }
  emit_access(builder, action, access);
}

void decode_atomic(Opcode& opcode, Builder& builder) {
  constexpr auto names =
      std::to_array<std::string_view>({"atomic cas", "atomic exch", "atomic inc", "atomic dec",
                                       "add", "min", "max", "and", "or", "xor"});
  const std::optional<int> operation =
      opcode.take_one_of({"cas", "exch", "inc", "dec", "add", "min", "max", "and", "or", "xor"});
  if (!operation) {
    throw Unsupported{};
  }
  const std::size_t address = opcode.name() == "atom" ? 1 : 0;
  const std::size_t values = operation == 0 ? 2 : 1;
  Instruction access = take_access(opcode, builder, address, address + 1 + values);
  opcode.take("noftz");
  access.order.atomic = true;
  access.how = arithmetic_named(names.at(*operation), access.how.type);
  access.width = take_width(opcode);
  for (std::size_t i = 0; i < access.width; ++i) {
    access.in.at(i + 1) =
        builder.source(elements_of(builder.operand(address + 1), access)[i], access.how.type);
    if (address == 1) {
      access.out.at(i) = builder.destination(elements_of(builder.operand(0), access)[i]);
    }
  }
  if (values == 2) {
    access.in[2] = builder.source(address + 2, access.how.type);
  }
  emit_access(builder, Action::atomic, access);
}

void decode_space_test(Opcode& opcode, Builder& builder) {
  Address first = Address{1} << far_window_bits;
  Address end = ~Address{0};
  const AddressSpace space = take_space(opcode);
  if (space == AddressSpace::shared || space == AddressSpace::local) {
    const bool shared = space == AddressSpace::shared;
    first = Address{shared ? first_shared_window : local_window} << near_window_bits;
    end = Address{shared ? near_windows : first_shared_window} << near_window_bits;
  } else if (space != AddressSpace::global) {
    throw Unsupported{};
  }
  builder.compute("in range", predicate_type, builder.destination(0),
                  {builder.source(1, long_type), builder.constant(first), builder.constant(end)});
}

}  // namespace

bool decode_memory(Opcode& opcode, Builder& builder) {
  const std::string_view name = opcode.name();
  if (name == "ld" || name == "ldu" || name == "st") {
    decode_transfer(opcode, builder, name == "st" ? Action::store : Action::load);
  } else if (name == "atom" || name == "red") {
    decode_atomic(opcode, builder);
  } else if (name == "fence" || name == "membar") {
    // Here an atomic whose result is used always acquires, so such a fence does nothing.
    const bool only_acquires = opcode.take("acquire");
    const MemoryOrder order = take_order(opcode);
    // There is one view of memory, and an mbarrier is ready as soon as it is initialised.
    if (opcode.take("proxy") || opcode.take("mbarrier_init")) {
      opcode.take_rest();
      builder.emit(Action::nothing);
      return true;
    }
    builder.emit(only_acquires ? Action::nothing : Action::fence).order = order;
  } else if (name == "cvta") {
    opcode.take("to");
    take_space(opcode);
    const ScalarType type = opcode.take_type();
    builder.compute("mov", type, builder.destination(0), {builder.source(1, type)});
  } else if (name == "mapa") {
    take_space(opcode);
    const ScalarType type = opcode.take_type();
    const Slot rank = builder.compute("add", word_type, builder.temporary(),
                                      {builder.source(2, word_type), builder.constant(1)});
    builder.compute(
        "bfi", type, builder.destination(0),
        {rank, builder.source(1, type), builder.constant(rank_shift), builder.constant(4)});
  } else if (name == "isspacep") {
    decode_space_test(opcode, builder);
  } else if (name == "prefetch" || name == "prefetchu") {
    opcode.take_rest();
    builder.emit(Action::nothing);
  } else if (name == "createpolicy") {
    opcode.take_rest();
    builder.compute("mov", long_type, builder.destination(0), {zero_slot});
  } else {
    return false;
  }
  return true;
}

}  // namespace wf::sim
