#include "engine/formats/table.hpp"

#include <algorithm>

#include "engine/json/json_writer.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

std::string csv_cell(const Value& cell) {
  const auto* held = std::get_if<std::string>(&cell);
  if (held == nullptr) {
    return to_text(cell);
  }
  std::string text = printable(*held);
  if (could_be_formula(text)) {
    text.insert(0, 1, '\'');
  }
  if (text.find_first_of(",;\"") == std::string::npos) {
    return text;
  }
  std::string quoted = "\"";
  for (const char c : text) {
    quoted.append(c == '"' ? 2 : 1, c);
  }
  return quoted + '"';
}

size_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return !continues_character(c); });
}

bool looks_like_figure(std::string_view text) {
  return text.find_first_of("0123456789-") == 0 || text == "nan" || text == "inf";
}

std::string aligned(const Table& table) {
  std::vector<std::vector<std::string>> lines = {table.columns};
  std::vector<size_t> widths(table.columns.size());
  std::vector<bool> figures(table.columns.size(), true);
  std::vector<bool> used(table.columns.size(), table.rows.empty());
  for (const Row& row : table.rows) {
    auto& line = lines.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string& text = line.emplace_back(printable(to_text(row[i])));
      // One very long cell must not pad every other row.
      widths[i] = std::max(widths[i], std::min<size_t>(characters_in(text), 60));
      figures[i] = figures[i] && (text.empty() || looks_like_figure(text));
      used[i] = used[i] || !text.empty();
    }
  }
  std::string text;
  for (const auto& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      if (used[i]) {
        const size_t width = std::max(widths[i], characters_in(table.columns[i]));
        const std::string pad(width - std::min(width, characters_in(line[i])), ' ');
        text += (figures[i] ? pad + line[i] : line[i] + pad) + "  ";
      }
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string render(const Table& table, Format format) {
  if (format == Format::table) {
    return aligned(table);
  }
  if (format == Format::csv) {
    std::string text = csv_line(Row(table.columns.begin(), table.columns.end()));
    for (const Row& row : table.rows) {
      text += csv_line(row);
    }
    return text;
  }
  const auto row_json = [&](const Row& row) {
    JsonObject json;
    for (size_t i = 0; i < row.size(); ++i) {
      json.add(table.columns[i], value_to_json(row[i]));
    }
    return json.finish();
  };
  return json_list(table.rows, row_json, Layout::line_each).text + '\n';
}

bool could_be_formula(std::string_view text) {
  const size_t first = text.find_first_not_of("' ");
  return first != std::string_view::npos && text.find_first_of("=+-@", first) == first;
}

std::string csv_line(std::span<const Value> cells) {
  std::string line;
  for (const Value& cell : cells) {
    line += csv_cell(cell);
    line += &cell == &cells.back() ? '\n' : ',';
  }
  return line;
}

}  // namespace wf
