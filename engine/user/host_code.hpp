#pragma once

#include <string>
#include <vector>

namespace wf::user {

/// Blanks every declaration that no device code needs, such as `main`, and leaves all else on its
/// line and column. The files are taken as one program. Returns the names of the functions that
/// went. Does nothing if there is a bracket with no partner.
std::vector<std::string> blank_host_code(const std::vector<std::string*>& files);

}  // namespace wf::user
