#include "engine/simulator/program/builder.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "engine/simulator/program/float_format.hpp"

namespace wf::sim {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::uint32_t max_registers = 1 << 14;
constexpr std::uint32_t max_local_bytes = 1 << 15;
constexpr std::uint32_t max_shared_bytes = 1 << 18;
constexpr std::uint32_t reserved_shared_bytes = 1024;

constexpr auto special_names = std::to_array<std::pair<std::string_view, Special>>(
    {{"%tid.x", Special::thread_x},
     {"%tid.y", Special::thread_y},
     {"%tid.z", Special::thread_z},
     {"%ntid.x", Special::threads_x},
     {"%ntid.y", Special::threads_y},
     {"%ntid.z", Special::threads_z},
     {"%ctaid.x", Special::block_x},
     {"%ctaid.y", Special::block_y},
     {"%ctaid.z", Special::block_z},
     {"%nctaid.x", Special::blocks_x},
     {"%nctaid.y", Special::blocks_y},
     {"%nctaid.z", Special::blocks_z},
     {"%clusterid.x", Special::cluster},
     {"%nclusterid.x", Special::clusters},
     {"%cluster_ctarank", Special::cluster_rank},
     {"%cluster_ctaid.x", Special::cluster_rank},
     {"%cluster_nctarank", Special::cluster_blocks},
     {"%cluster_nctaid.x", Special::cluster_blocks},
     {"%laneid", Special::lane},
     {"%warpid", Special::warp},
     {"%lanemask_eq", Special::lanes_equal},
     {"%lanemask_lt", Special::lanes_below},
     {"%lanemask_le", Special::lanes_up_to},
     {"%lanemask_gt", Special::lanes_above},
     {"%lanemask_ge", Special::lanes_from},
     {"%dynamic_smem_size", Special::dynamic_shared_bytes},
     {"%envreg1", Special::grid_workspace_high},
     {"%envreg2", Special::grid_workspace_low}});

/// Clusters have one dimension.
std::optional<std::uint64_t> fixed_special(std::string_view name) {
  if (name == "WARP_SZ") {
    return warp_lanes;
  }
  if (name == "%globaltimer") {  // libcu++ reads it to choose how long a waiting thread sleeps
    return 0;
  }
  if (name.find("cluster") == name.npos || !(name.ends_with(".y") || name.ends_with(".z"))) {
    return std::nullopt;
  }
  return name.starts_with("%n") || name.starts_with("%cluster_n") ? 1 : 0;
}

std::string why_unknown(std::string_view name) {
  return fmt::format("it uses {}, which the simulator does not have", name);
}

}  // namespace

std::string plain_name(std::string_view mangled) {
  if (!mangled.starts_with("_Z")) {
    return std::string(mangled);
  }
  // The shortest ending that is a length and then that many characters, with or without the
  // "_0" that tells variables of the same name apart.
  const std::size_t mark = mangled.find_last_not_of("0123456789");
  for (const std::size_t end : {mangled.size(), mangled[mark] == '_' ? mark : mangled.size() - 1}) {
    for (std::size_t length = 1; length < end; ++length) {
      const std::string_view name = mangled.substr(end - length, length);
      if (name[0] > '9' && mangled[end - length - 1] <= '9' &&
          mangled.substr(0, end - length).ends_with(std::to_string(length))) {
        return std::string(name);
      }
    }
  }
  return std::string(mangled);
}

std::uint64_t literal_bits(const ptx::Operand& literal, ScalarType type) {
  if (literal.kind == Kind::integer || !type.is_float()) {
    return literal.bits;
  }
  const ScalarType written{.kind = NumberKind::ieee_float,
                           .bits = static_cast<std::uint8_t>(literal.kind == Kind::f32 ? 32 : 64)};
  return written.bits == type.bits
             ? literal.bits
             : float_bits(type, float_value(written, literal.bits), Rounding::nearest);
}

Builder::Builder(const ptx::Module& module, Program& program) : module_(module), program_(program) {
  program_.registers = carry_flag() + 1;
  constant(0);
}

void Builder::begin(const Frame& frame, const ptx::Statement& statement, int line) {
  frame_ = &frame;
  statement_ = &statement;
  line_ = line;
  first_emitted_ = program_.code.size();
  temporaries_used_ = 0;
  guard_.reset();
  if (!statement.guard.empty()) {
    guard_ = destination({.kind = Kind::name, .name = statement.guard});
  }
}

const ptx::Operand& Builder::operand(std::size_t index) const {
  if (index >= operand_count()) {
    throw Unsupported{};
  }
  return statement_->operands[index];
}

void Builder::expect_operands(std::size_t count) const {
  if (operand_count() != count) {
    throw Unsupported{};
  }
}

Builder::Symbol Builder::find(std::string_view name) const {
  const ptx::Function& function = *frame_->function;
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  std::uint32_t member = ~0U;
  std::from_chars(name.data() + stem.size(), name.data() + name.size(), member);
  for (auto scope = static_cast<int>(statement_->scope); scope >= 0;
       scope = function.scopes[scope].parent) {
    const auto& variables = function.scopes[scope].variables;
    if (const auto whole = variables.find(name); whole != variables.end()) {
      return {&function.variables[whole->second]};
    }
    const auto family = variables.find(stem);
    if (family != variables.end() && member < function.variables[family->second].family) {
      return {&function.variables[family->second], member};
    }
  }
  const auto global = module_.variable_index.find(name);
  return {global == module_.variable_index.end() ? nullptr : &module_.variables[global->second]};
}

Slot Builder::new_register() {
  if (program_.registers == max_registers) {
    throw ptx::SyntaxError(fmt::format("the kernel has over {} PTX registers", max_registers));
  }
  return program_.registers++;
}

Slot Builder::register_of(const Symbol& symbol) {
  Slot& slot = registers_[{symbol.variable, symbol.member}];
  if (slot == sink_slot) {
    slot = new_register();
  }
  return slot;
}

Slot Builder::special(std::string_view name) {
  if (const std::optional<std::uint64_t> value = fixed_special(name)) {
    return constant(*value);
  }
  if (name == "%clock" || name == "%clock64") {
    program_.reads_clock = true;
    return constant(0);
  }
  if (name == "%reserved_smem_offset_1") {
    return constant(
        place_shared({.name = "reserved", .bytes = reserved_shared_bytes, .reserved = true}));
  }
  const auto* found =
      std::ranges::find(special_names, name, &std::pair<std::string_view, Special>::first);
  if (found == special_names.end()) {
    throw Unsupported{why_unknown(name)};
  }
  const Special value = found->second;
  const auto known = std::ranges::find(program_.specials, value, &SpecialRegister::value);
  if (known != program_.specials.end()) {
    return known->slot;
  }
  return program_.specials.emplace_back(SpecialRegister{value, new_register()}).slot;
}

Address Builder::place_shared(const SharedVariable& variable) {
  // Every `extern __shared__` array is the same memory.
  auto found = std::ranges::find_if(program_.shared, [&](const SharedVariable& other) {
    return (variable.dynamic && other.dynamic) || (variable.reserved && other.reserved);
  });
  if (found == program_.shared.end()) {
    if (first_shared_window + program_.shared.size() == near_windows) {
      throw Unsupported{"it has too many shared variables"};
    }
    found = program_.shared.insert(found, variable);
  }
  return near_address(first_shared_window + (found - program_.shared.begin()));
}

Address Builder::place(const ptx::Variable& variable) {
  if (variable.space == ptx::Space::shared) {
    if (variable.bytes > max_shared_bytes) {
      throw Unsupported{"it has more shared memory than any GPU"};
    }
    return place_shared({.name = plain_name(variable.name),
                         .bytes = static_cast<std::uint32_t>(variable.bytes),
                         .dynamic = variable.external});
  }
  if (variable.space == ptx::Space::local || variable.space == ptx::Space::param) {
    const std::uint32_t start =
        (program_.local_bytes + variable.alignment - 1) & -variable.alignment;
    if (start + variable.bytes > max_local_bytes) {
      throw Unsupported{fmt::format("it has over {} bytes of local memory", max_local_bytes)};
    }
    program_.local_bytes = start + static_cast<std::uint32_t>(variable.bytes);
    return near_address(local_window) + start;
  }
  const auto global = module_.variable_index.find(variable.name);
  if (variable.space == ptx::Space::reg || variable.external ||
      global == module_.variable_index.end()) {
    throw Unsupported{why_unknown(variable.name)};
  }
  return far_address(first_variable_window + global->second);
}

Address Builder::address_of(const ptx::Operand& variable) {
  const ptx::Variable* found = variable.kind == Kind::name ? find(variable.name).variable : nullptr;
  if (found == nullptr) {
    throw Unsupported{};
  }
  for (std::size_t i = 0; i < frame_->arguments.size(); ++i) {
    if (found == &frame_->function->variables[i]) {
      return frame_->arguments[i] + variable.bits;
    }
  }
  if (!addresses_.contains(found)) {
    addresses_.emplace(found, place(*found));
  }
  return addresses_.at(found) + variable.bits;
}

Address Builder::launch_buffer() {
  if (launch_buffer_ == 0) {
    std::uint64_t most = 0;
    for (const auto& [name, function] : module_.functions) {
      std::uint64_t bytes = 0;
      for (const ptx::Variable& each : std::span(function.variables).first(function.parameters)) {
        bytes += each.bytes + each.alignment - 1;
      }
      most = std::max(most, bytes);
    }
    launch_buffer_ =
        place({.space = ptx::Space::local, .bytes = sizeof(DeviceLaunch) + most, .alignment = 16});
    program_.child_parameter_bytes = static_cast<std::uint32_t>(most);
  }
  return launch_buffer_;
}

Slot Builder::source(const ptx::Operand& operand, ScalarType type) {
  if (operand.kind == Kind::integer || operand.kind == Kind::f32 || operand.kind == Kind::f64) {
    return constant(literal_bits(operand, type));
  }
  if (operand.kind != Kind::name) {
    throw Unsupported{};
  }
  const Symbol symbol = find(operand.name);
  if (symbol.variable == nullptr) {
    const auto function = module_.functions.find(operand.name);
    if (function == module_.functions.end()) {
      return special(operand.name);
    }
    if (!function->second.is_entry) {
      return zero_slot;  // its address can be passed around, though nothing can call it
    }
    program_.kernels.emplace_back(operand.name);
    return constant(program_.kernels.size());
  }
  if (symbol.variable->space != ptx::Space::reg) {
    return constant(address_of(operand));
  }
  Slot slot = register_of(symbol);
  if (operand.bits != 0) {
    slot = compute("add", type, temporary(), {slot, constant(operand.bits)});
  }
  return operand.negated ? compute("not", predicate_type, temporary(), {slot}) : slot;
}

bool Builder::is_predicate(std::size_t index) const {
  const ptx::Variable* variable = find(operand(index).name).variable;
  return variable != nullptr && variable->type == "pred";
}

Slot Builder::destination(const ptx::Operand& operand) {
  if (operand.name == "_") {
    return sink_slot;
  }
  const Symbol symbol = operand.kind == Kind::name ? find(operand.name) : Symbol{};
  if (symbol.variable == nullptr || symbol.variable->space != ptx::Space::reg) {
    throw Unsupported{};
  }
  return register_of(symbol);
}

std::array<Slot, 2> Builder::destination_pair(std::size_t index) {
  const ptx::Operand& both = operand(index);
  if (both.kind != Kind::pair) {
    return {destination(both), sink_slot};
  }
  return {destination(both.items[0]), destination(both.items[1])};
}

Slot Builder::address(std::size_t index) {
  const ptx::Operand& place = operand(index);
  if (place.kind != Kind::address || place.items.size() != 1) {
    throw Unsupported{};
  }
  const Slot base = source(place.items[0], long_type);
  return place.bits == 0 ? base
                         : compute("add", long_type, temporary(), {base, constant(place.bits)});
}

Slot Builder::constant(std::uint64_t bits) {
  const auto [entry, added] =
      constants_.try_emplace(bits, constant_flag | static_cast<Slot>(program_.constants.size()));
  if (added) {
    program_.constants.push_back(bits);
  }
  return entry->second;
}

Slot Builder::temporary() {
  if (temporaries_used_ == temporaries_.size()) {
    temporaries_.push_back(new_register());
  }
  return temporaries_[temporaries_used_++];
}

Instruction& Builder::emit(Action action) {
  return program_.code.emplace_back(Instruction{.action = action,
                                                .counted = program_.code.size() == first_emitted_,
                                                .guarded = guard_.has_value(),
                                                .guard_negated = statement_->guard_negated,
                                                .guard = guard_.value_or(zero_slot),
                                                .line = line_,
                                                .no_unroll = statement_->no_unroll});
}

Slot Builder::compute(std::string_view name, ScalarType type, Slot out,
                      std::initializer_list<Slot> in) {
  type.kind = type.is_float() ? NumberKind::unsigned_integer : type.kind;
  const Arithmetic how = arithmetic_named(name, type);
  Instruction& instruction = emit(Action::compute);
  instruction.how = how;
  instruction.result_bytes = static_cast<std::uint8_t>(type.bytes());
  instruction.out[0] = out;
  std::ranges::copy(in, instruction.in.begin());
  return out;
}

void Builder::emit_message(Action action, std::string message) {
  emit(action).target = static_cast<std::uint32_t>(program_.messages.size());
  program_.messages.push_back(std::move(message));
}

void Builder::abandon() {
  program_.code.resize(first_emitted_);
}

}  // namespace wf::sim
