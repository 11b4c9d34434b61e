#include "engine/system/repository.hpp"

#include <map>

namespace wf {

std::filesystem::path nearest_in_repository(const std::filesystem::path& folder,
                                            const std::string& ending) {
  namespace fs = std::filesystem;
  constexpr size_t most_entries = 100'000;
  std::error_code error;
  const fs::path start = fs::canonical(folder / ".", error);
  fs::path root = start;
  while (root.has_relative_path() && !fs::exists(root / ".git", error)) {
    root = root.parent_path();
  }
  if (!root.has_relative_path()) {
    return {};
  }
  std::multimap<ptrdiff_t, fs::path> found;  // by steps
  fs::recursive_directory_iterator each(root, fs::directory_options::skip_permission_denied, error);
  for (size_t seen = 0; !error && each != end(each); each.increment(error)) {
    const fs::path& path = each->path();
    if (++seen > most_entries) {
      return {};
    }
    if (path.filename().native().starts_with('.')) {
      each.disable_recursion_pending();
    } else if (std::error_code ignored; path.native().ends_with('/' + ending) &&
                                        fs::is_regular_file(each->symlink_status(ignored))) {
      const fs::path relative = path.lexically_relative(start);
      found.emplace(std::distance(relative.begin(), relative.end()), relative);
    }
  }
  return found.empty() || found.count(found.begin()->first) > 1 ? "" : found.begin()->second;
}

}  // namespace wf
