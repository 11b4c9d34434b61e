#pragma once

#include <span>
#include <string>

#include "engine/core/run.hpp"

namespace wf {

/// One row for each point, with every column. docs/files.md describes them.
std::string runs_to_csv(std::span<const Run> runs);

/// A heading that says where the figures come from, and the columns that a reader needs.
std::string run_to_text(const Run& run);

}  // namespace wf
