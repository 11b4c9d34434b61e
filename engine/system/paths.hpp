#pragma once

#include <algorithm>
#include <filesystem>

namespace wf {

/// By their spelling alone: neither may have "..", nor the folder a slash at its end. Nothing lies
/// in an empty path.
inline bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace wf
