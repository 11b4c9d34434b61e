// The C++ names of compiled kernels.
#pragma once

#include <string>

namespace wf {

/// A symbol with C linkage stays as it is.
std::string demangled(const std::string& symbol);

/// Without its result and parameters.
std::string cpp_name(const std::string& symbol);

}  // namespace wf
