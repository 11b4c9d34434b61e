#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "engine/simulator/program/arithmetic.hpp"

namespace wf::sim {

/// Thrown while one statement is decoded. An empty reason means the instruction as such.
struct Unsupported {
  std::string reason;
};

std::optional<ScalarType> find_scalar_type(std::string_view name);

/// An opcode whose modifiers are taken one by one as they are understood. One that is left over
/// makes the instruction unsupported, so none is ever ignored by accident.
class Opcode {
 public:
  explicit Opcode(std::string_view text);

  std::string_view name() const { return name_; }
  bool take(std::string_view modifier);
  /// The position in `choices` of the one that is there.
  std::optional<int> take_one_of(std::initializer_list<std::string_view> choices);
  /// The same, giving the value that stands beside the choice.
  template <class T>
  std::optional<T> take_as(std::initializer_list<std::pair<std::string_view, T>> choices) {
    const auto* found = std::ranges::find_if(choices, [&](const auto& c) { return take(c.first); });
    return found == choices.end() ? std::nullopt : std::optional(found->second);
  }
  void drop_with_prefix(std::string_view prefix);
  /// The first type that is left. Throws Unsupported if there is none.
  ScalarType take_type();
  /// The name with every modifier that is left, which this takes: "shf.l.wrap".
  std::string take_rest();
  bool exhausted() const { return modifiers_.empty(); }

 private:
  std::string_view name_;
  std::vector<std::string_view> modifiers_;
};

}  // namespace wf::sim
