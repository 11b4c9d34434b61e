#pragma once

#include <string>
#include <vector>

namespace wf {

struct Header {
  std::string name;  // as an #include spells it
  std::string text;
};

/// The project's device headers, and stand-ins for the standard ones, which NVRTC lacks.
const std::vector<Header>& built_in_headers();

}  // namespace wf
