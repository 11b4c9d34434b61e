// Finding a table among the lines that a program printed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/import/table_columns.hpp"

namespace wf {

/// A table as a Sheet reads it.
struct TableText {
  std::string text;  // from the header on
  size_t line = 1;   // of the header
  char delimiter = ',';
  bool made_up_header = false;  // "column 1" and so on, for a table that has none
};

/// For "ms", "(ms)" and "[ms]"; null for what is no unit.
const TableUnit* unit_in_cell(std::string_view cell);

/// Whether the cells are only units and blanks, as in a second row of a header.
bool is_unit_row(const std::vector<std::string>& cells);

/// The largest table that starts in the first lines. Its cells may be separated by commas,
/// semicolons, tabs, bars as in Markdown, or spaces.
std::optional<TableText> find_table(std::string_view text);

}  // namespace wf
