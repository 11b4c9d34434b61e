// Gives a kernel only pointers and numbers as parameters, which are all that Warpfold can pass.
#pragma once

#include "engine/user/source_file.hpp"

namespace wf::user {

/// What the changes mean for --arg.
struct ChangedArguments {
  std::vector<std::string> dropped;  // names that are no parameters any more
  std::vector<std::string> added;
};

/// A structure is replaced by its members, a function pointer by a direct call, and an expression
/// in --arg by a variable. A __constant__ number that the host sets to an unknown value becomes a
/// parameter, and in a kernel with no pointer so does each __device__ array. Returns a note on what
/// changed. Throws an InputError.
std::string adapt_parameters(const SourceFile& file, const Declaration& kernel,
                             std::vector<Edit>& edits, ChangedArguments& arguments);

}  // namespace wf::user
