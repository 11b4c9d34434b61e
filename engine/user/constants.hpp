// The values of integer expressions in a user's source, as far as its own constants give them.
#pragma once

#include <optional>

#include "engine/user/outline.hpp"

namespace wf::user {

/// What some names stand for, whatever the source says. A name with no value is unknown.
using Values = std::map<Token, std::optional<int64_t>>;

/// Where an expression stands, and what it is asked for.
struct Place {
  Tokens before;            // the part of its function that precedes it
  size_t axis = 0;          // of a dim3
  uint64_t cell_bytes = 4;  // the size of a type that a template or a typedef hides
  const Values* values = nullptr;
  bool is_float = false;  // so that a quotient with a fraction is unknown, and not rounded down
};

class Constants {
 public:
  /// The outline must outlive it. Of two definitions of a name the first counts.
  explicit Constants(const Outline& outline);

  /// Macros and variables outside functions, each with the expression that defines it.
  const std::map<Token, Tokens>& all() const { return definitions_; }

  /// Empty if it depends on anything that is not a constant.
  std::optional<int64_t> value(Tokens expression, const Place& place = {}) const;

 private:
  const Outline& outline_;
  std::map<Token, Tokens> definitions_;
};

}  // namespace wf::user
