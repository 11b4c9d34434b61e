// Numbers and dates as spreadsheets spell them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace wf {

/// The number as from_chars reads it, if the cell is one where `mark` is the decimal mark. Digits
/// may be grouped in threes by the other mark, by spaces or by apostrophes.
std::optional<std::string> plain_number(std::string_view cell, char mark);

/// "0.41 ms" as "0.41" and "ms". The second is empty unless the cell is digits and then a word.
std::pair<std::string_view, std::string_view> split_unit(std::string_view cell);

/// Whether the cell is a number with either decimal mark, perhaps with a unit after it.
bool is_figure_cell(std::string_view cell);

/// Whether it is what R, pandas, spreadsheets and people write for no value.
bool means_nothing(std::string_view cell);

/// Whether a plain number has an exponent in place of some of its digits, as 1.07E+09 has. A lone
/// digit, as in 1e8, is taken to be meant.
bool hides_digits(std::string_view plain);

/// The date as a run has it; only the day, unless the cell has the form of ISO 8601. Empty where it
/// is no date, or where day and month cannot be told apart.
std::string date_in(std::string_view cell);

}  // namespace wf
