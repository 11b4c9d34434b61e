// Files of the source tree that are compiled into the programs: kernel sources, presets, lessons
// and recorded runs.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace wf {

struct Resource {
  std::string_view path;  // as in the source tree, such as "kernels/ladder/shuffle.cu"
  std::string_view text;
};

/// Sorted by path.
const std::vector<Resource>& all_resources();
std::vector<Resource> resources_under(std::string_view folder);
std::optional<std::string_view> find_resource(std::string_view path);

std::string_view program_version();

}  // namespace wf
