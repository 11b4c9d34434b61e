#include "engine/simulator/program/opcode.hpp"

#include <algorithm>

namespace wf::sim {

std::optional<ScalarType> find_scalar_type(std::string_view name) {
  if (name == "pred") {
    return predicate_type;
  }
  ScalarType type{.packed = name.ends_with("16x2")};
  name.remove_suffix(type.packed ? 2 : 0);
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const std::string_view letters = name.substr(0, digits);
  constexpr auto widths = std::to_array<std::string_view>({"8", "16", "32", "64"});
  const auto* width = std::ranges::find(widths, name.substr(digits));
  if (width == widths.end()) {
    return std::nullopt;
  }
  type.bits = static_cast<std::uint8_t>(8 << (width - widths.begin()));
  if (letters == "s") {
    type.kind = NumberKind::signed_integer;
  } else if (letters == "f" && type.bits > 8) {
    type.kind = NumberKind::ieee_float;
  } else if (letters == "bf" && type.bits == 16) {
    type.kind = NumberKind::brain_float;
  } else if (letters != "u" && letters != "b") {
    return std::nullopt;
  }
  return type;
}

Opcode::Opcode(std::string_view text) : name_(text.substr(0, text.find('.'))) {
  text.remove_prefix(name_.size());
  while (!text.empty()) {
    text.remove_prefix(1);
    modifiers_.push_back(text.substr(0, text.find('.')));
    text.remove_prefix(modifiers_.back().size());
  }
}

bool Opcode::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) {
    return false;
  }
  modifiers_.erase(found);
  return true;
}

std::optional<int> Opcode::take_one_of(std::initializer_list<std::string_view> choices) {
  int position = 0;
  for (const std::string_view choice : choices) {
    if (take(choice)) {
      return position;
    }
    ++position;
  }
  return std::nullopt;
}

void Opcode::drop_with_prefix(std::string_view prefix) {
  std::erase_if(modifiers_,
                [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

ScalarType Opcode::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<ScalarType> type = find_scalar_type(modifier)) {
      take(modifier);
      return *type;
    }
  }
  throw Unsupported{};
}

std::string Opcode::take_rest() {
  std::string text(name_);
  for (const std::string_view modifier : modifiers_) {
    text.append(".").append(modifier);
  }
  modifiers_.clear();
  return text;
}

}  // namespace wf::sim
