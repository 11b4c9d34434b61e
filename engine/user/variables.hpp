// The variables that a declaration or a structure holds.
#pragma once

#include "engine/user/outline.hpp"

namespace wf::user {

struct Variable {
  std::string type;  // as a parameter would have it, so an array is a pointer
  Token name;
  bool is_pointer = false;
  bool is_array = false;
};

/// Of a declaration such as `__device__ float *a, b[4] = {};`. None if it is of another kind.
std::vector<Variable> variables_in(Tokens declaration);

/// Of the structure with that type, such as `const View<float>`. None unless braces can initialise
/// it from one number or pointer for each member.
std::vector<Variable> members_of(const Outline& outline, Tokens type);

}  // namespace wf::user
