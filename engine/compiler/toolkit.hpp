// Finds NVRTC, its headers, nvdisasm and CUPTI on this machine, which need not be the one that
// built the program.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/system/shared_library.hpp"

namespace wf {

/// False if there is none of the major version that the program was built with.
SharedLibrary load_nvrtc();
SharedLibrary load_cupti();
std::string how_to_get_cupti();

/// Has the headers that cooperative groups and CUB need, if possible from NVRTC's own toolkit.
/// Empty if there is none.
std::filesystem::path include_folder(const SharedLibrary& nvrtc);
std::vector<std::string> toolkit_include_options(const SharedLibrary& nvrtc);

/// Its path, in a toolkit or on the PATH. Throws a CompileError that says what to install.
std::string find_nvdisasm();

/// Says what to install.
std::string missing_nvrtc_message();

/// A compiler's log, after a line that says what to install if it wants a header of the toolkit.
std::string with_advice_on_headers(std::string_view log, const SharedLibrary& nvrtc);

}  // namespace wf
