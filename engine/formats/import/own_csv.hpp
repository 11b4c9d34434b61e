// The parts of reading Warpfold's own CSV.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/formats/import/sheet.hpp"
#include "engine/model/measurement.hpp"

namespace wf {

/// The point in the sheet's present row.
Measurement point_in_row(const Sheet& sheet);

/// The text of the row's cell in that column; empty where R wrote NA for that.
std::string word_in(const Sheet& sheet, std::string_view column);

/// The cell of the column "axes": "T=F32; Elements=1024", with a backslash before any of "=;\".
std::string axes_cell(std::span<const Coordinate> coordinates);

}  // namespace wf
