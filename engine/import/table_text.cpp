#include "engine/import/table_text.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/core.h>

#include "engine/core/imported.hpp"
#include "engine/import/cells.hpp"
#include "engine/import/sheet.hpp"
#include "engine/import/table_columns.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

using TextRow = std::vector<std::string>;

struct Separator {
  char character;
  size_t least_spaces = 0;  // between cells that are lined up
};

/// Of two that give tables of one size, the earlier is taken.
constexpr auto table_separators =
    std::to_array<Separator>({{'\t'}, {';'}, {'|'}, {','}, {' ', 2}, {' ', 1}});

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  return line;
}

/// Blank, a ruled line, or a spreadsheet's empty row.
bool is_filler(std::string_view line) {
  return line.find_first_not_of(" \t,;|-=+:_\"") == std::string_view::npos;
}

/// A unit stays with the number or the title before it.
TextRow aligned_cells(std::string_view line, size_t least_spaces) {
  TextRow cells;
  while (!trim(line).empty()) {
    const size_t gap = line.find_first_not_of(" \t");
    const std::string_view word = line.substr(gap, line.find_first_of(" \t", gap) - gap);
    const bool is_close = gap < least_spaces && !line.starts_with('\t');
    const bool is_unit = word.find_first_of("([") == 0 ||
                         (!cells.empty() && is_figure_cell(cells.back()) && find_table_unit(word));
    if (!cells.empty() && (is_close || is_unit)) {
      cells.back().append(" ").append(word);
    } else {
      cells.emplace_back(word);
    }
    line.remove_prefix(gap + word.size());
  }
  return cells;
}

TextRow barred_cells(std::string_view line) {
  line = trim(line);
  line.remove_prefix(line.starts_with('|') ? 1 : 0);
  line.remove_suffix(line.ends_with('|') ? 1 : 0);
  TextRow cells;
  for (std::string_view cell : split(line, '|')) {
    while (cell.size() > 2 && cell.front() == cell.back() && cell.find_first_of("*`") == 0) {
      cell = cell.substr(1, cell.size() - 2);  // Markdown's bold or code
    }
    cells.emplace_back(cell);
  }
  return cells;
}

TextRow cells_in(std::string_view line, Separator separator) {
  if (separator.character == ' ') {
    // gnuplot and NumPy put a # before the header.
    return aligned_cells(line.substr(line.starts_with('#') ? 1 : 0), separator.least_spaces);
  }
  TextRow cells =
      separator.character == '|' ? barred_cells(line) : Sheet::cells_of(line, separator.character);
  while (!cells.empty() && cells.back().empty()) {
    cells.pop_back();
  }
  return cells;
}

bool has_figures(const TextRow& cells) {
  return cells.size() > 1 && std::ranges::any_of(cells, is_figure_cell);
}

/// All words, or a word and then the sizes of a table that has a column for each.
bool is_header_row(const TextRow& cells) {
  if (cells.size() < 2) {
    return false;
  }
  const auto rest = std::span(cells).subspan(1);
  return !has_figures(cells) || ((cells[0].empty() || names_kernels(cells[0])) &&
                                 std::ranges::all_of(rest, [](const auto& title) {
                                   return size_in_title(title).has_value();
                                 }));
}

struct TablePlace {
  Separator separator{','};
  size_t first = 0;  // the index of its first line
  size_t width = 0;
  bool has_header = false;
  size_t score = 0;
};

/// The rows from `first` on that could be one table's, with a count of their numbers.
TablePlace table_from(const std::vector<TextRow>& rows, size_t first, Separator separator) {
  TablePlace place{separator, first, rows[first].size(), is_header_row(rows[first])};
  const bool may_end_early = place.has_header && separator.character != ' ';
  for (size_t i = first + (place.has_header ? 1 : 0); i < rows.size(); ++i) {
    const TextRow& row = rows[i];
    if (row.size() < 2 || (place.has_header && (row == rows[first] || is_unit_row(row)))) {
      continue;
    }
    if (row.size() > place.width || (row.size() < place.width && !may_end_early) ||
        (!has_figures(row) && place.score == 0)) {
      break;
    }
    place.score += std::ranges::count_if(row, is_figure_cell);
  }
  // Cut at the wrong delimiter, decimal commas give rows of numbers too, but no header.
  place.score *= place.has_header ? 4 : 1;
  return place;
}

std::string quoted_row(const TextRow& cells, char delimiter) {
  std::string line;
  for (const std::string& cell : cells) {
    line += line.empty() ? "\"" : std::string{delimiter, '"'};
    for (const char c : cell) {
      line.append(c == '"' ? 2 : 1, c);
    }
    line += '"';
  }
  return line + '\n';
}

/// A table of bars or spaces as CSV, line for line. Prose after it becomes lines of one cell.
std::string as_csv(std::string_view text, const TablePlace& place) {
  std::string csv;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const TextRow cells = is_filler(line) ? TextRow() : cells_in(line, place.separator);
    const bool fits = cells.size() == place.width || place.separator.character == '|';
    csv += quoted_row(fits || cells.empty() ? cells : TextRow{std::string(line)}, ',');
  }
  return csv;
}

}  // namespace

const TableUnit* unit_in_cell(std::string_view cell) {
  const bool bracketed = cell.size() > 2 && cell.find_first_of("([") == 0;
  return find_table_unit(bracketed ? cell.substr(1, cell.size() - 2) : cell);
}

bool is_unit_row(const std::vector<std::string>& cells) {
  return std::ranges::none_of(cells, is_figure_cell) &&
         std::ranges::all_of(cells, [](const std::string& cell) {
           return means_nothing(cell) || unit_in_cell(cell) != nullptr || names_size(cell, false);
         });
}

std::optional<TableText> find_table(std::string_view text) {
  constexpr size_t last_start = 100;
  constexpr size_t longest_line = 1 << 16;
  std::vector<std::string_view> lines;
  for (std::string_view rest = text; !rest.empty() && lines.size() < 2 * last_start;) {
    lines.push_back(take_line(rest).substr(0, longest_line));
  }
  TablePlace best;
  for (const Separator separator : table_separators) {
    std::vector<TextRow> rows(lines.size());
    std::ranges::transform(lines, rows.begin(), [&](std::string_view line) {
      return is_filler(line) ? TextRow() : cells_in(line, separator);
    });
    for (size_t first = 0; first < std::min(rows.size(), last_start); ++first) {
      // Only the first of a run of rows can start a table with no header.
      const bool starts = is_header_row(rows[first]) ||
                          (has_figures(rows[first]) &&
                           (first == 0 || rows[first - 1].size() != rows[first].size()));
      const TablePlace place = starts ? table_from(rows, first, separator) : TablePlace();
      best = place.score > best.score ? place : best;
    }
  }
  // With no header, a number or two is more likely a sentence.
  if (best.score < 3) {
    return std::nullopt;
  }
  text.remove_prefix(lines[best.first].data() - text.data());
  const bool converted = best.separator.character == ' ' || best.separator.character == '|';
  TableText table{converted ? as_csv(text, best) : std::string(text), best.first + 1,
                  converted ? ',' : best.separator.character, !best.has_header};
  if (table.made_up_header) {
    TextRow titles;
    while (titles.size() < best.width) {
      titles.push_back(fmt::format("column {}", titles.size() + 1));
    }
    table.text.insert(0, quoted_row(titles, table.delimiter));
    --table.line;
  }
  return table;
}

}  // namespace wf
