// The variables that a declaration or a structure holds.
#pragma once

#include "engine/user/source_file.hpp"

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

/// The __constant__ numbers that only the host gives a value.
std::vector<Variable> constants_set_by_host(const SourceFile& file);

/// What the file's one cudaMemcpyToSymbol gives that variable, if it is plainly an integer
/// constant.
std::optional<int64_t> copied_value(const SourceFile& file, const Variable& variable);

}  // namespace wf::user
