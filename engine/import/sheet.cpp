#include "engine/import/sheet.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/formats/table.hpp"
#include "engine/import/cells.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

constexpr size_t max_columns = 16'384;  // as in a spreadsheet
constexpr std::string_view mixed_marks =
    "a spreadsheet set to another language may have misread the file";

bool has_exponent(std::string_view number) {
  return number.find_first_of("eE") != std::string_view::npos;
}

/// Spreadsheets and web pages leave no-break spaces, and joined files a byte-order mark.
std::string_view stripped(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    text = trim(text);
    for (const std::string_view blank : {"\u00a0", "\ufeff", "\u200b"}) {
      text.remove_prefix(text.starts_with(blank) ? blank.size() : 0);
      text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
    }
  }
  return text;
}

std::string name_of(std::string_view title) {
  std::string name = lower_case(title);
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '-' || c == '\n'; }, '_');
  return name;
}

/// Takes a line end off the front, if there is one: CR, LF or both.
bool take_line_end(std::string_view& text) {
  const size_t before = text.size();
  text.remove_prefix(text.starts_with('\r') ? 1 : 0);
  text.remove_prefix(text.starts_with('\n') ? 1 : 0);
  return text.size() != before;
}

bool leaves_a_bracket_open(std::string_view text) {
  const auto count = [&](std::string_view brackets) {
    return std::ranges::count_if(text,
                                 [&](char c) { return brackets.find(c) != std::string::npos; });
  };
  return count("<([{") > count(">)]}");
}

}  // namespace

Sheet::Sheet(std::string_view body, size_t first_line, char delimiter, const SheetKind& kind)
    : body_(body), first_line_(first_line), delimiter_(delimiter), kind_(&kind) {
  rewind();
}

std::optional<Sheet> Sheet::find(std::string_view text, const SheetKind& kind) {
  constexpr size_t last_line = 100;
  for (size_t line = 1; line <= last_line && !text.empty(); ++line) {
    const std::string_view candidate = text.substr(0, text.find_first_of("\r\n"));
    for (const char delimiter : {',', ';', '\t', '|'}) {
      Sheet trial(candidate, line, delimiter, kind);
      try {
        trial.read_record();
      } catch (const InputError&) {
        continue;  // a title's stray quote, or a row that was cut at the wrong delimiter
      }
      if (trial.take_as_header()) {
        return at(text, line, delimiter, kind);
      }
    }
    text.remove_prefix(candidate.size());
    take_line_end(text);
  }
  return std::nullopt;
}

Sheet Sheet::at(std::string_view text, size_t line, char delimiter, const SheetKind& kind) {
  Sheet sheet(text, line, delimiter, kind);
  sheet.find_decimal_mark();
  return sheet;
}

std::vector<std::string> Sheet::cells_of(std::string_view line, char delimiter) {
  static const SheetKind any;
  Sheet sheet(line, 1, delimiter, any);
  try {
    sheet.read_record();
    sheet.close_brackets(0);
  } catch (const InputError&) {
    return {};
  }
  return std::move(sheet.cells_);
}

void Sheet::rewind() {
  rest_ = body_;
  next_line_ = first_line_;
  section_ = 0;
  remarks_.clear();
}

std::string Sheet::read_cell() {
  std::string text;
  const size_t start = rest_.find_first_not_of(' ');
  if (start != std::string_view::npos && rest_[start] == '"') {
    rest_.remove_prefix(start);
    for (bool first = true; rest_.starts_with('"'); first = false) {
      const size_t end = rest_.find('"', 1);
      if (end == std::string_view::npos) {
        throw InputError(fmt::format("line {}: a quote is opened and never closed", line_));
      }
      text.append(first ? "" : "\"").append(rest_.substr(1, end - 1));
      rest_.remove_prefix(end + 1);
    }
    next_line_ += std::ranges::count(text, '\n');
  }
  const auto end = std::ranges::find_if(
      rest_, [&](char c) { return c == delimiter_ || c == '\r' || c == '\n'; });
  text.append(rest_.begin(), end);
  rest_.remove_prefix(end - rest_.begin());
  return std::string(stripped(text));
}

void Sheet::read_record() {
  line_ = next_line_++;
  cells_.assign(1, read_cell());
  spaced_.assign(1, false);
  while (rest_.starts_with(delimiter_)) {
    if (cells_.size() == max_columns) {
      throw InputError(fmt::format("line {} has more than {} cells", line_, max_columns));
    }
    rest_.remove_prefix(1);
    spaced_.push_back(rest_.starts_with(' '));
    cells_.push_back(read_cell());
  }
  line_ended_ = take_line_end(rest_);
}

bool Sheet::take_as_header() {
  std::vector<std::string> names(cells_.size());
  std::ranges::transform(cells_, names.begin(), name_of);
  if (!kind_->is_header(names)) {
    return false;
  }
  close_brackets(0);
  // A comma in a title has a space after it, where the delimiters have none.
  if (const auto spaced = static_cast<size_t>(std::ranges::count(spaced_, true));
      kind_->broken_cell && 2 * spaced < cells_.size()) {
    join_spaced(cells_.size() - spaced);
  }
  titles_ = cells_;
  names_.resize(cells_.size());
  std::ranges::transform(cells_, names_.begin(), name_of);
  places_.clear();
  for (size_t i = 0; i < names_.size(); ++i) {
    places_.emplace(names_[i], i);
  }
  header_line_ = line_;
  ++section_;
  return true;
}

void Sheet::join_with_next(size_t place) {
  cells_[place] += (spaced_[place + 1] ? ", " : ",") + cells_[place + 1];
  cells_.erase(cells_.begin() + static_cast<ptrdiff_t>(place) + 1);
  spaced_.erase(spaced_.begin() + static_cast<ptrdiff_t>(place) + 1);
}

/// Few programs quote what they print, not even a type such as pair<int, int>.
void Sheet::close_brackets(size_t width) {
  constexpr size_t most_commas = 16;
  for (size_t i = 0; delimiter_ == ',' && cells_.size() > width && i < cells_.size(); ++i) {
    std::string whole = cells_[i];
    size_t last = i;
    while (leaves_a_bracket_open(whole) && last + 1 < cells_.size() && last - i < most_commas) {
      whole += cells_[++last];
    }
    const bool closed = !leaves_a_bracket_open(whole);
    for (; closed && last > i && cells_.size() > width; --last) {
      join_with_next(i);
    }
  }
}

/// Joins each cell that began with a space to the one before, if that leaves `width` or more.
void Sheet::join_spaced(size_t width) {
  if (delimiter_ != ',' || width + std::ranges::count(spaced_, true) > cells_.size()) {
    return;
  }
  for (size_t i = cells_.size(); i-- > 1;) {
    if (spaced_[i]) {
      join_with_next(i - 1);
    }
  }
}

void Sheet::fit_to_header() {
  constexpr size_t most_joins = 64;
  if (delimiter_ == ',' && cells_.size() - std::min(cells_.size(), names_.size()) <= most_joins) {
    close_brackets(names_.size());
    if (kind_->broken_cell) {
      join_spaced(names_.size());
    }
    while (kind_->broken_cell && cells_.size() > names_.size()) {
      const auto place = kind_->broken_cell(names_, cells_);
      if (!place) {
        break;
      }
      join_with_next(*place);
    }
  }
  while (cells_.size() > names_.size() && cells_.back().empty()) {
    cells_.pop_back();
  }
  if (cells_.size() > names_.size()) {
    throw InputError(fmt::format(
        "line {} has {} cells, and the header only {}; put quotes around a cell that has {} in it",
        line_, cells_.size(), names_.size(), quote({&delimiter_, 1})));
  }
}

bool Sheet::next() {
  while (!rest_.empty()) {
    read_record();
    const auto filled = std::ranges::count_if(cells_, [](const auto& c) { return !c.empty(); });
    if (filled == 0 || take_as_header()) {
      continue;
    }
    if (filled > 1 && !line_ended_ && cells_.size() < names_.size()) {
      cut_short_ = true;
      remarks_.push_back(fmt::format("The file is cut short; line {} is left out.", line_));
    } else if (filled > 1) {
      fit_to_header();
      return true;
    } else if (remarks_.empty()) {
      remarks_.push_back(
          fmt::format("Lines with only one cell, such as line {}, are left out.", line_));
    }
  }
  return false;
}

void Sheet::take_evidence(size_t column, Evidence& evidence) const {
  const std::string_view text = digits(column);
  const bool point = plain_number(text, '.').has_value();
  const char mark = point ? '.' : ',';
  if (point == plain_number(text, ',').has_value() || mark == evidence.mark) {
    return;
  }
  if (evidence.mark != 0) {
    refuse(column,
           fmt::format("which has another decimal mark than {}; {}", evidence.where, mixed_marks));
  }
  evidence = {mark, fmt::format("{} in line {}", quote(text), line_)};
}

void Sheet::find_decimal_mark() {
  // A spreadsheet with decimal commas may leave 4.5e-06 alone, as text.
  Evidence plain;
  Evidence scientific;
  while (next()) {
    for (size_t i = 0; i < cells_.size(); ++i) {
      if (cells_[i].find_first_of(".,") != std::string::npos && kind_->is_numeric(names_[i])) {
        take_evidence(i, has_exponent(cells_[i]) ? scientific : plain);
      }
    }
  }
  if (plain.mark == '.' && scientific.mark == ',') {
    throw InputError(fmt::format("{} has another decimal mark than {}; {}", scientific.where,
                                 plain.where, mixed_marks));
  }
  decimal_mark_ = plain.mark != 0 ? plain.mark : scientific.mark;
  rewind();
}

Sheet::Column Sheet::column(std::string_view name) const {
  const auto [first, end] = places_.equal_range(name);
  if (first != end && std::next(first) != end) {
    throw InputError(fmt::format("line {}: two columns are called {}; remove or rename one",
                                 header_line_, quote(name)));
  }
  return first == end ? Column() : first->second;
}

std::string_view Sheet::cell(Column column) const {
  return column && *column < cells_.size() ? cells_[*column] : std::string_view();
}

std::string_view Sheet::digits(Column column) const {
  return kind_->printed ? split_unit(cell(column)).first : cell(column);
}

std::string Sheet::text(Column column) const {
  const std::string_view text = cell(column);
  return std::string(text.substr(text.starts_with('\'') && could_be_formula(text) ? 1 : 0));
}

std::optional<std::string> Sheet::plain(Column column) const {
  const std::string_view text = digits(column);
  if (decimal_mark_ != 0 && !has_exponent(text)) {
    return plain_number(text, decimal_mark_);
  }
  const auto by_point = plain_number(text, '.');
  const auto by_comma = plain_number(text, ',');
  // A spreadsheet that groups digits with points does not put commas between cells.
  const bool plain_csv = (delimiter_ == ',' || (kind_->printed && delimiter_ != ';')) &&
                         text.find(',') == std::string_view::npos;
  if (by_point && by_comma && by_point != by_comma && !plain_csv) {
    refuse(column, fmt::format("which could be {} or {}, and no other number shows the decimal "
                               "mark; save the file without thousands separators",
                               *by_point, *by_comma));
  }
  return by_point ? by_point : by_comma;
}

std::optional<double> Sheet::number(Column column) const {
  if (means_nothing(cell(column))) {
    return std::nullopt;
  }
  const auto text = plain(column);
  if (!text) {
    refuse(column, "which is not a number");
  }
  return whole_text_as<double>(*text);
}

std::optional<uint64_t> Sheet::count(Column column, uint64_t most) const {
  const auto real = number(column);
  if (!real) {
    return std::nullopt;
  }
  const std::string text = *plain(column);
  if (hides_digits(text)) {
    refuse(column,
           "which may have lost digits; give that column a number format that shows them "
           "all, and save the sheet again");
  }
  std::optional<uint64_t> whole = whole_text_as<uint64_t>(text);
  if (!whole && *real >= 0 && *real <= 0x1p53 && *real == std::floor(*real)) {
    whole = static_cast<uint64_t>(*real);
  }
  if (!whole || *whole > most) {
    refuse(column, fmt::format("which is not a whole number from 0 to {}", most));
  }
  return whole;
}

void Sheet::refuse(Column column, std::string_view problem) const {
  const std::string_view text = cell(column);
  throw InputError(fmt::format("line {}: {} is {}, {}", line_,
                               column ? quote(titles_[*column]) : "a column",
                               text.empty() ? "empty" : quote(text), problem));
}

}  // namespace wf
