// What takes the place of the headers that nvcc has and NVRTC lacks.
#pragma once

#include <string>
#include <string_view>

namespace wf::user {

/// Whether the source includes it in quotes.
bool is_quoted(const std::string& header, std::string_view source);

/// Whether it is one of CUB's headers that NVRTC cannot compile.
bool is_cub_for_host(std::string_view header);

/// What nvcc's own headers would have declared, and the standard names that this source uses.
std::string prelude_for(std::string_view source);

/// The text of a header that this source includes and that was not found.
std::string stand_in(const std::string& header, std::string_view source);

}  // namespace wf::user
