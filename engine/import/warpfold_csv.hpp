// The parts of reading Warpfold's own CSV.
#pragma once

#include <string>

#include "engine/core/measurement.hpp"
#include "engine/import/sheet.hpp"

namespace wf {

/// The point in the sheet's present row.
Measurement point_in_row(const Sheet& sheet);

/// The text of the row's cell in that column; empty where R wrote NA for that.
std::string word_in(const Sheet& sheet, std::string_view column);

}  // namespace wf
