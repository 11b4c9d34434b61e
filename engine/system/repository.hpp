#pragma once

#include <filesystem>
#include <string>

namespace wf {

/// Of the files in the folder's Git repository whose paths end with `ending`, the one that is the
/// fewest steps away, as a path from the folder. Empty if there is none, if two are equally near,
/// or if the repository is too large to search. Links and hidden folders are left out.
std::filesystem::path nearest_in_repository(const std::filesystem::path& folder,
                                            const std::string& ending);

}  // namespace wf
