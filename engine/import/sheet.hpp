// A table in CSV, as a program wrote it or as a spreadsheet saved it again. Every failure is an
// InputError that names the line.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wf {

/// Names are given in lower case, with underscores for spaces.
struct SheetKind {
  std::function<bool(const std::vector<std::string>& names)> is_header;
  /// Columns of numbers alone. The decimal mark is found from them.
  std::function<bool(std::string_view name)> is_numeric;
  /// For a program that does not quote commas: given a row with more cells than the header, the
  /// place of a cell that surely goes on in the next one.
  std::function<std::optional<size_t>(const std::vector<std::string>& names,
                                      const std::vector<std::string>& cells)>
      broken_cell;
  /// A number may have its unit after it, and a point is a decimal mark unless shown otherwise.
  bool printed = false;
};

/// Reads row after row. The text and the kind must outlive it.
class Sheet {
 public:
  /// Empty if none of the first lines is such a header, with any delimiter.
  static std::optional<Sheet> find(std::string_view text, const SheetKind& kind);

  /// For a text that starts with its header, which has that line number.
  static Sheet at(std::string_view text, size_t line, char delimiter, const SheetKind& kind);
  /// The cells of one line; none if its quotes do not match.
  static std::vector<std::string> cells_of(std::string_view line, char delimiter);

  /// Moves to the next row, past blank rows, lone remarks and further headers. False at the end.
  bool next();
  void rewind();

  size_t line() const { return line_; }
  size_t header_line() const { return header_line_; }
  /// Counts the headers so far, which files that were joined have several of.
  size_t section() const { return section_; }
  /// What was passed over that a user should know of.
  const std::vector<std::string>& remarks() const { return remarks_; }
  bool cut_short() const { return cut_short_; }

  /// The header's cells as written, and as SheetKind has them.
  const std::vector<std::string>& titles() const { return titles_; }
  const std::vector<std::string>& names() const { return names_; }

  /// A column's place, or none where the sheet lacks it. Its cells are then empty.
  using Column = std::optional<size_t>;
  /// Refuses a name that two columns have.
  Column column(std::string_view name) const;

  /// Trimmed, and without the apostrophe that keeps a formula from running.
  std::string text(Column column) const;
  /// The cell as from_chars reads it, if it is a number.
  std::optional<std::string> plain(Column column) const;
  /// Empty for a blank cell.
  std::optional<double> number(Column column) const;
  /// Refuses a number that has lost digits.
  std::optional<uint64_t> count(Column column, uint64_t most = ~uint64_t{0}) const;

  /// Throws "line 5: <column> is '<cell>', <problem>".
  [[noreturn]] void refuse(Column column, std::string_view problem) const;

 private:
  /// The first number that shows a decimal mark.
  struct Evidence {
    char mark = 0;
    std::string where;
  };

  Sheet(std::string_view body, size_t first_line, char delimiter, const SheetKind& kind);

  void read_record();
  std::string read_cell();
  bool take_as_header();
  void join_with_next(size_t place);
  void close_brackets(size_t width);
  void join_spaced(size_t width);
  void fit_to_header();
  void find_decimal_mark();
  void take_evidence(size_t column, Evidence& evidence) const;
  std::string_view cell(Column column) const;
  std::string_view digits(Column column) const;

  std::string_view body_;  // from the header on
  size_t first_line_;
  char delimiter_;
  const SheetKind* kind_;
  char decimal_mark_ = 0;  // 0 while nothing shows which it is

  std::string_view rest_;
  size_t line_ = 0;
  size_t next_line_ = 0;
  size_t header_line_ = 0;
  size_t section_ = 0;
  bool line_ended_ = false;
  bool cut_short_ = false;
  std::vector<std::string> cells_;
  std::vector<bool> spaced_;  // whether each cell began with a space
  std::vector<std::string> titles_;
  std::vector<std::string> names_;
  std::multimap<std::string, size_t, std::less<>> places_;
  std::vector<std::string> remarks_;
};

}  // namespace wf
