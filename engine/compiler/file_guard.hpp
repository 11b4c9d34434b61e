#pragma once

#include <filesystem>

namespace wf {

/// From now on, NVRTC can open no file outside this folder, and none at all if it is empty. Any
/// other header is missing for it, however the source spells its name.
void confine_nvrtc_to(const std::filesystem::path& folder);

}  // namespace wf
