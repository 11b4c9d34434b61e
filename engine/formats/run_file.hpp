// Run files: versioned JSON. Every failure is an InputError.
#pragma once

#include <string>
#include <string_view>

#include "engine/core/run.hpp"

namespace wf {

inline constexpr uint64_t run_file_version = 1;

std::string run_to_json(const Run& run);
Run run_from_json(std::string_view text);

/// By its first characters.
bool looks_like_json(std::string_view text);

/// Writes it in one step, in the format that the name ends in: .json, .json.gz or .csv.
void save_run(const Run& run, const std::string& path);

/// Says before long work whether save_run would refuse the name or the place.
void require_savable(const std::string& path);

}  // namespace wf
