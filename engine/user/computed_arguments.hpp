// Values of --arg that the kernel works out itself, in place of reading a parameter.
#pragma once

#include "engine/user/source_file.hpp"

namespace wf::user {

struct ComputedArgument {
  std::string given;      // its name in --arg
  std::string parameter;  // the declaration that takes its place
  std::string argument;   // as for --arg, for that; may be empty
  std::string local;      // declares a variable with the old name
  std::string note;
};

/// For `last=n-1`; an array such as `keys[i]=i/32` or `points[i]=Point(in[i], 0)`; `points=.x`, one
/// member of each structure as the input; or `view=float*`, a pointer in place of a class. Empty if
/// --arg gives that parameter no such value. Throws an InputError.
std::optional<ComputedArgument> computed_argument(const SourceFile& file, const Declaration& kernel,
                                                  Tokens parameter);

/// The refusal of a kernel that reads another array beside its input.
std::string reads_two_arrays(std::string_view kernel);

}  // namespace wf::user
