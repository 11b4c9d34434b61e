#include "engine/system/resources.hpp"

#include <algorithm>

namespace wf {

std::vector<Resource> resources_under(std::string_view folder) {
  std::vector<Resource> found;
  std::ranges::copy_if(all_resources(), std::back_inserter(found),
                       [&](const Resource& resource) { return resource.path.starts_with(folder); });
  return found;
}

std::optional<std::string_view> find_resource(std::string_view path) {
  const auto found = std::ranges::find(all_resources(), path, &Resource::path);
  return found == all_resources().end() ? std::nullopt : std::optional(found->text);
}

std::string_view program_version() {
  return WARPFOLD_VERSION;
}

}  // namespace wf
