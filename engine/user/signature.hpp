// The parameters of a compiled kernel of a user's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/core/case.hpp"

namespace wf::user {

enum class Role { in, out, length };

struct Signature {
  std::vector<Role> roles;  // in the parameters' order
  std::optional<Type> in;   // what it points at, if that is one of the element types
  std::optional<Type> out;
  bool in_is_unsigned = false;
  bool in_is_const = false;
  uint64_t longest = 0;  // that its length can hold; 0 if it takes none

  bool operator==(const Signature&) const = default;
};

/// Without its result and parameters.
std::string cpp_name(const std::string& symbol);

/// `written` are the parameters in the source, for a symbol that does not tell them. Throws an
/// InputError unless they are two pointers and at most one integer.
Signature signature_of(const std::string& symbol, const std::vector<std::string>& written);

/// Exchanges the places of the input and the output.
void swap_pointers(Signature& signature);

/// As C++ spells it.
std::string accumulator_type_name(const InputSpec& input);

/// Throws an InputError if the kernel's pointers do not suit the input.
void require_types(const Signature& signature, const std::string& name, const InputSpec& input);

}  // namespace wf::user
