// Gives a kernel only pointers and numbers as parameters, which are all that Warpfold can pass.
#pragma once

#include "engine/user/source_file.hpp"

namespace wf::user {

/// A structure is replaced by its members, and a function pointer by a direct call. A __constant__
/// number that the host sets to an unknown value becomes a parameter, and in a kernel with no
/// pointer so does each
/// __device__ array. Adds the names of the function pointers to `functions`, and returns a note on
/// what changed. Throws an InputError.
std::string adapt_parameters(const SourceFile& file, const Declaration& kernel,
                             std::vector<Edit>& edits, std::vector<Token>& functions);

}  // namespace wf::user
