// Finding a table among the lines that a program printed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace wf {

/// A table as a Sheet reads it.
struct TableText {
  std::string text;  // from the header on
  size_t line = 1;   // of the header
  char delimiter = ',';
  bool made_up_header = false;  // "column 1" and so on, for a table that has none
};

/// The largest table that starts in the first lines. Its cells may be separated by commas,
/// semicolons, tabs, bars as in Markdown, or spaces.
std::optional<TableText> find_table(std::string_view text);

}  // namespace wf
