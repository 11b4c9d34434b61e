// Rows of values as aligned text, CSV or JSON. Text in a cell stays text in each of them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/core/value.hpp"

namespace wf {

enum class Format { table, csv, json };

template <>
struct EnumTable<Format> {
  static constexpr auto what = "format";
  static constexpr auto rows = std::to_array<Named<Format>>(
      {{Format::table, "table"}, {Format::csv, "csv"}, {Format::json, "json"}});
};

using Row = std::vector<Value>;

struct Table {
  std::vector<std::string> columns;
  std::vector<Row> rows;
};

/// As JSON, a table is a list with an object for each row.
std::string render(const Table& table, Format format);

/// Whether a spreadsheet would run the text, once any apostrophes before it are gone. Such a cell
/// is written with one more apostrophe, and read with one less.
bool could_be_formula(std::string_view text);

/// One line of CSV, with its line end.
std::string csv_line(std::span<const Value> cells);

}  // namespace wf
