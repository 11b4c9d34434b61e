// A <<<...>>> in device code becomes two calls. The first takes the configuration and returns a
// buffer, which the kernel fills with the arguments. The second launches.
#include <algorithm>
#include <cstddef>

#include "engine/simulator/program/builder.hpp"

namespace wf::sim {
namespace {

void emit_local(Builder& builder, Action action, Address address, Slot value, ScalarType type) {
  Instruction& access = builder.emit(action);
  access.space = AddressSpace::local;
  access.how.type = type;
  access.offset = address;
  (action == Action::load ? access.out[0] : access.in[1]) = value;
}

void emit_copy(Builder& builder, Address to, const ptx::Operand& argument, std::size_t bytes) {
  const Slot word = builder.temporary();
  for (std::size_t done = 0; done < bytes; done += word_type.bytes()) {
    emit_local(builder, Action::load, builder.address_of(argument) + done, word, word_type);
    emit_local(builder, Action::store, to + done, word, word_type);
  }
}

}  // namespace

bool decode_launch(std::string_view function, Builder& builder) {
  if (function == "__cudaCDP2GetLastError" && builder.operand(0).items.size() == 1) {
    emit_local(builder, Action::store, builder.address_of(builder.operand(0).items[0]), zero_slot,
               word_type);
    return true;
  }
  const bool configures = function == "__cudaCDP2GetParameterBufferV2";
  if (!configures && function != "__cudaCDP2LaunchDeviceV2") {
    return false;
  }
  const std::vector<ptx::Operand>& arguments = builder.operand(2).items;
  if (arguments.size() != (configures ? 4 : 2) || builder.operand(0).items.size() != 1) {
    throw Unsupported{};
  }
  const Address result = builder.address_of(builder.operand(0).items[0]);
  const Address buffer = builder.launch_buffer();
  if (configures) {
    emit_copy(builder, buffer + offsetof(DeviceLaunch, kernel), arguments[0], 8);
    emit_copy(builder, buffer + offsetof(DeviceLaunch, grid), arguments[1], 12);
    emit_copy(builder, buffer + offsetof(DeviceLaunch, block), arguments[2], 12);
    emit_copy(builder, buffer + offsetof(DeviceLaunch, shared_bytes), arguments[3], 4);
    emit_local(builder, Action::store, result, builder.constant(buffer + sizeof(DeviceLaunch)),
               long_type);
  } else {
    emit_copy(builder, buffer + offsetof(DeviceLaunch, stream), arguments[1], 8);
    builder.emit(Action::launch).offset = buffer - near_address(local_window);
    emit_local(builder, Action::store, result, zero_slot, word_type);
  }
  return true;
}

}  // namespace wf::sim
