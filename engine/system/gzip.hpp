#pragma once

#include <string>
#include <string_view>

namespace wf {

bool is_gzip(std::string_view bytes);
std::string gzip(std::string_view text);

/// Throws an InputError if it is damaged, or would grow beyond max_file_bytes.
std::string gunzip(std::string_view bytes);

}  // namespace wf
