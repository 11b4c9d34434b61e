#pragma once

#include <string>

namespace wf {

/// A file's bytes as UTF-8 with no byte-order mark. They may be UTF-8, UTF-16 with that mark, as
/// PowerShell writes, or Windows-1252, as Excel's plain CSV is. Throws an InputError.
std::string decode_text(std::string bytes);

}  // namespace wf
