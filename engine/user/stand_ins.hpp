// What takes the place of the headers that nvcc has and NVRTC lacks.
#pragma once

#include <string>
#include <string_view>

namespace wf::user {

/// What nvcc's own headers would have declared, and the standard names that this source uses.
std::string prelude_for(std::string_view source);

/// The text of a header that this source includes and that was not found.
std::string stand_in(std::string_view header, std::string_view source);

}  // namespace wf::user
