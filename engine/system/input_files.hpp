// The files that a job reads. An engine on another machine gets copies, which stand in for the
// client's paths.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/system/files.hpp"

namespace wf {

/// Adds to the copy for that path; an offset of 0 starts it afresh. Copies have no name on disk, so
/// they go with the process however it ends. Throws an InputError.
void receive_input_file(const std::string& path, uint64_t offset, std::string_view bytes);

/// The copy if there is one, or else the file itself. On failure it is closed, and errno says why.
Descriptor open_input_file(const std::string& path);

}  // namespace wf
