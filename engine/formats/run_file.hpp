// Run files: versioned JSON. Every failure is an InputError.
#pragma once

#include <string>
#include <string_view>

#include "engine/model/run.hpp"

namespace wf {

inline constexpr uint64_t run_file_version = 1;

std::string run_to_json(const Run& run);
Run run_from_json(std::string_view text);

/// Opens a file, or a built-in recorded run by a name such as "recorded:h100/ladder".
Run open_run(const std::string& path);

/// Writes it in one step, in the format that the name ends in: .json, .json.gz or .csv.
void save_run(const Run& run, const std::string& path);

/// Says before long work whether save_run would refuse the name or the place.
void require_savable(const std::string& path);

}  // namespace wf
