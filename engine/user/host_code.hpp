#pragma once

#include <string>
#include <vector>

namespace wf::user {

struct LeftOut {
  std::vector<std::string> host_functions;
  size_t device_functions = 0;
  bool has_macro_calls = false;  // in what is left
};

/// Blanks every declaration that these entries do not need, such as `main` and other kernels, and
/// leaves all else on its line. With no entries, all device code is needed. The files
/// are taken as one program. Does nothing if there is a bracket with no partner. Of kernels that
/// share a name it keeps the one among `overloads`, each a name with its parameter_types.
/// A macro that is called outside all functions may define device code that the entries need.
LeftOut blank_unneeded_code(const std::vector<std::string*>& files,
                            const std::vector<std::string>& entries,
                            const std::vector<std::string>& overloads = {},
                            bool keeps_macro_calls = true);

}  // namespace wf::user
