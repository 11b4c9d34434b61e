#include "engine/import/plain_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "engine/import/cells.hpp"
#include "engine/import/imported_run.hpp"
#include "engine/import/sheet.hpp"
#include "engine/import/table_text.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// Every table's size gets this name, so that tables with different headers can be compared.
constexpr const char* table_size_axis = "Elements";
constexpr size_t max_table_columns = 1024;

void count_cell(const std::string& cell, PlainColumn& column) {
  if (means_nothing(cell)) {
    return;
  }
  if (!is_figure_cell(cell)) {
    ++(size_in_title(cell) ? column.figures : column.words);
    return;
  }
  ++column.figures;
  const auto [digits, unit] = split_unit(cell);
  const auto is_whole = [cell = digits](char mark) {
    const auto number = whole_text_as<double>(plain_number(cell, mark).value_or(""));
    return number && *number == std::floor(*number);
  };
  // Commas may group digits, but a point is nearly always a decimal mark.
  column.fractions += is_whole('.') || (!plain_number(digits, '.') && is_whole(',')) ? 0 : 1;
  column.unit = column.unit != nullptr ? column.unit : find_table_unit(unit);
}

/// A spreadsheet's row of totals, or a few words under the table.
bool is_footer(const Sheet& sheet) {
  constexpr std::array words = {"total", "totals", "average", "grand total", "geomean"};
  return std::ranges::find(words, lower_case(sheet.text(0))) != words.end();
}

bool is_at_unit_row(const Sheet& sheet) {
  std::vector<std::string> cells(sheet.titles().size());
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i] = sheet.text(i);
  }
  return is_unit_row(cells);
}

TablePreview preview_of(Sheet& sheet) {
  constexpr size_t shown_rows = 8;
  TablePreview table;
  for (size_t rows = 0; sheet.next();) {
    require_room(rows++);
    if (sheet.titles().size() > max_table_columns) {
      throw InputError(fmt::format("its table has more than {} columns", max_table_columns));
    }
    table.columns.resize(sheet.titles().size());
    std::vector<std::string> cells(table.columns.size());
    const bool has_units = is_at_unit_row(sheet);
    for (size_t i = 0; i < cells.size() && !is_footer(sheet); ++i) {
      cells[i] = sheet.text(i);
      if (!has_units) {
        count_cell(cells[i], table.columns[i]);
      } else if (rows == 1) {
        table.columns[i].unit = unit_in_cell(cells[i]);
      }
    }
    if (table.rows.size() < shown_rows) {
      table.rows.push_back(std::move(cells));
    }
  }
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const std::string_view title = sheet.titles()[i];
    table.columns[i].title = title.substr(title.starts_with("# ") && i == 0 ? 2 : 0);
  }
  sheet.rewind();
  return table;
}

/// The figures of one point, from all the rows that repeat it.
struct Repetitions {
  ImportedRow row;
  std::vector<double> seconds;
  std::vector<double> rates;
};

class PlainTable {
 public:
  PlainTable(Sheet& sheet, const TableOptions& options)
      : sheet_(sheet),
        table_(preview_of(sheet)),
        columns_(table_.columns),
        given_unit_(options.unit.empty() ? nullptr : &parse_table_unit(options.unit)) {
    assign_roles(columns_, parse_column_choices(options.columns));
  }

  Run read() {
    require_units();
    name_ = with_role(Role::name);
    size_ = with_role(Role::size);
    choose_axes();
    axes_ = with_role(Role::axis);
    times_ = with_role(Role::time);
    checks_ = with_role(Role::check);
    units_ = with_role(Role::unit);
    label_times();
    for (sheet_.rewind(); next_row();) {
      add_row();
    }
    return finish();
  }

 private:
  using Places = std::vector<size_t>;

  Places with_role(Role role) const {
    Places places;
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].role == role) {
        places.push_back(i);
      }
    }
    return places;
  }

  std::string titles_of(const Places& places) const {
    constexpr size_t most = 8;
    return join(at_most(places, most), ", ", [&](size_t i) { return quote(columns_[i].title); }) +
           (places.size() > most ? " and others" : "");
  }

  /// A sentence such as "Done in 3 s" may have as many words as the table has columns.
  bool is_prose() const {
    const std::string size = size_.empty() ? "" : sheet_.text(size_[0]);
    return !means_nothing(size) && columns_[size_[0]].is_numeric() &&
           size.find_first_of("0123456789") == std::string::npos;
  }

  bool next_row() {
    while (sheet_.next()) {
      if (is_at_unit_row(sheet_)) {
        continue;
      }
      if (!is_footer(sheet_) && !is_prose()) {
        return true;
      }
      footer_line_ = sheet_.line();
    }
    return false;
  }

  [[noreturn]] void ask(const std::string& question) const {
    throw UnclearTable(question, std::make_shared<const TablePreview>(table_));
  }

  void require_units() {
    Places lacking = with_role(Role::time);
    if (lacking.empty()) {
      ask("no column of its table looks like a time; name one, as in --columns "
          "name=1,size=2,time=3");
    }
    std::erase_if(lacking, [&](size_t i) { return columns_[i].unit != nullptr; });
    if (lacking.empty() || !with_role(Role::unit).empty()) {
      unit_remark_ =
          given_unit_ != nullptr ? "The table gives its units, so --unit is not used." : "";
      return;
    }
    if (given_unit_ == nullptr) {
      ask(fmt::format("its table does not give the unit of {}; add --unit with {}",
                      titles_of(lacking), either_of(table_unit_ids())));
    }
    for (const size_t i : lacking) {
      columns_[i].unit = given_unit_;
    }
  }

  /// A spare column of words or whole numbers is an axis if it tells rows apart that nothing before
  /// it does. Rows that then still agree are repetitions.
  void choose_axes() {
    Places keys;
    Places spare;
    for (size_t i = 0; i < columns_.size(); ++i) {
      const PlainColumn& c = columns_[i];
      const bool is_spare = c.role == Role::spare;
      if (c.role == Role::name || c.role == Role::size || c.role == Role::axis ||
          (is_spare && names_repetition(c.title))) {
        keys.push_back(i);
      } else if (is_spare && (c.fractions == 0 || !has_role_before(i)) && spare.size() < max_axes) {
        spare.push_back(i);
      }
    }
    // Each row's group among those that agree so far, and its cell in each spare column.
    std::vector<size_t> groups;
    std::vector<std::vector<size_t>> values(spare.size());
    std::map<std::string, size_t> numbers;
    const auto number_of = [&](std::string text) {
      return numbers.try_emplace(std::move(text), numbers.size()).first->second;
    };
    for (sheet_.rewind(); next_row();) {
      groups.push_back(number_of(join(keys, "\n", [&](size_t i) { return sheet_.text(i) + " "; })));
      for (size_t k = 0; k < spare.size(); ++k) {
        values[k].push_back(number_of(sheet_.text(spare[k])));
      }
    }
    size_t distinct = std::set(groups.begin(), groups.end()).size();
    for (size_t k = 0; k < spare.size() && distinct < groups.size(); ++k) {
      std::map<std::pair<size_t, size_t>, size_t> finer;
      for (size_t row = 0; row < groups.size(); ++row) {
        groups[row] = finer.try_emplace({groups[row], values[k][row]}, finer.size()).first->second;
      }
      columns_[spare[k]].role = finer.size() > distinct ? Role::axis : Role::spare;
      distinct = finer.size();
    }
  }

  /// Settings come before results, so a fraction after a time is one more result.
  bool has_role_before(size_t place) const {
    return std::ranges::count(at_most(columns_, place), Role::time, &PlainColumn::role) > 0;
  }

  /// Columns with one label, such as a time and its rate, make one point.
  void label_times() {
    const auto is_rate = [&](size_t i) { return columns_[i].unit && columns_[i].unit->is_rate; };
    const auto rates = static_cast<size_t>(std::ranges::count_if(times_, is_rate));
    const bool single = rates <= 1 && times_.size() - rates <= 1;
    const bool paired = single && times_.size() == 2;
    std::set<std::pair<bool, std::string>> seen;
    for (const size_t i : times_) {
      PlainColumn& column = columns_[i];
      if (single && !name_.empty()) {
        column.label.clear();
      } else if (paired) {
        column.label = columns_[times_[0]].label;
      }
      if (!seen.emplace(is_rate(i), column.label).second) {
        column.label = fmt::format("{} (column {})", column.title, i + 1);
      }
    }
    sizes_in_titles_ = size_.empty() && std::ranges::all_of(times_, [&](size_t i) {
                         return size_in_title(columns_[i].title).has_value();
                       });
  }

  std::string size_in_row() {
    const std::string text = sheet_.text(size_[0]);
    const std::string_view unit = split_unit(text).second;
    if (is_figure_cell(text) && unit.empty()) {
      return std::to_string(*sheet_.count(size_[0], max_count));
    }
    if (unit.size() == 1 && size_in_title(text)) {
      size_remark_ =
          fmt::format("Sizes such as {} are taken as decimal; write {}i for a power of two.",
                      quote(text), printable(text));
    }
    // What is no count, such as 4 MB or 32x32, is still a place on the axis.
    const auto count = size_in_title(text);
    return count ? std::to_string(*count) : text;
  }

  ImportedRow settings_in_row() {
    ImportedRow row;
    row.name = join(name_, " ", [&](size_t i) {
      return columns_[i].is_numeric() ? columns_[i].title + " " + sheet_.text(i) : sheet_.text(i);
    });
    // A spreadsheet's user names a kernel once, above its other sizes.
    last_name_ = row.name = row.name.empty() ? last_name_ : row.name;
    if (!size_.empty() && !means_nothing(sheet_.text(size_[0]))) {
      row.coordinates.push_back({table_size_axis, size_in_row()});
    }
    for (const size_t i : axes_) {
      std::string text = sheet_.text(i);
      if (columns_[i].is_numeric() && split_unit(text).second.empty()) {
        const auto number = number_in(sheet_.plain(i).value_or(""));
        text = number ? fmt::format("{:.15g}", *number) : text;
      }
      if (!text.empty()) {
        row.coordinates.push_back({columns_[i].title, std::move(text)});
      }
    }
    constexpr std::array failures = {"false", "no",    "0",         "fail",     "failed", "wrong",
                                     "n",     "error", "incorrect", "mismatch", "falsch", "faux"};
    for (const size_t i : checks_) {
      if (std::ranges::find(failures, lower_case(sheet_.text(i))) != failures.end()) {
        row.status = Status::wrong;
        row.note = fmt::format("{} is {}", quote(columns_[i].title), quote(sheet_.text(i)));
      }
    }
    return row;
  }

  const TableUnit& unit_in_row(size_t place) const {
    const std::string text = sheet_.text(place);
    const std::string own(split_unit(text).second);
    const bool in_column = own.empty() && columns_[place].unit == nullptr;
    const TableUnit* unit = in_column     ? find_table_unit(sheet_.text(units_.at(0)))
                            : own.empty() ? columns_[place].unit
                                          : find_table_unit(own);
    if (unit == nullptr) {
      sheet_.refuse(in_column ? units_[0] : place,
                    "whose unit is not " + either_of(table_unit_ids()));
    }
    return *unit;
  }

  Repetitions& point_for(ImportedRow row, const PlainColumn& column) {
    if (sizes_in_titles_) {
      row.coordinates.push_back({table_size_axis, std::to_string(*size_in_title(column.title))});
    } else if (name_.empty()) {
      row.name = column.label.empty() ? column.title : column.label;
    } else if (!column.label.empty()) {
      row.coordinates.push_back({"Column", column.label});
    }
    const auto [place, is_new] = places_.try_emplace({row.name, row.coordinates}, points_.size());
    if (is_new) {
      require_room(points_.size());
      points_.push_back({row});
    }
    Repetitions& point = points_[place->second];
    if (row.status != Status::ok) {
      point.row = std::move(row);
    }
    return point;
  }

  void add_row() {
    const ImportedRow settings = settings_in_row();
    for (const size_t i : times_) {
      Repetitions& point = point_for(settings, columns_[i]);
      const std::string text = sheet_.text(i);
      if (means_nothing(text)) {
        continue;
      }
      // A word, such as OOM, stands for a case that did not run. A garbled number is an error.
      const bool is_word = text.find_first_of("0123456789") > 1;
      const auto figure = is_word ? std::nullopt : if_real(sheet_.number(i));
      if (!figure) {
        point.row.note = point.row.note.empty() ? "the cell is " + quote(text) : point.row.note;
        continue;
      }
      const TableUnit& unit = unit_in_row(i);
      if (const auto value = if_real(*figure * unit.factor)) {
        (unit.is_rate ? point.rates : point.seconds).push_back(*value);
      }
    }
  }

  std::string reading() const {
    std::string text;
    append(text, "; ", name_.empty() ? "" : "the name is " + titles_of(name_));
    append(text, "; ", size_.empty() ? "" : "the number of elements is " + titles_of(size_));
    append(text, "; ", sizes_in_titles_ ? "the titles are numbers of elements" : "");
    append(text, "; ", axes_.empty() ? "" : "the axes are " + titles_of(axes_));
    std::map<std::string, Places> by_unit;
    for (const size_t i : times_) {
      const TableUnit* unit = columns_[i].unit;
      by_unit[std::string(unit != nullptr ? unit->id : "the unit of each row")].push_back(i);
    }
    for (const auto& [unit, places] : by_unit) {
      append(text, "; ",
             fmt::format("{} {} in {}", titles_of(places), places.size() > 1 ? "are" : "is", unit));
    }
    Places unread = with_role(Role::ignored);
    std::ranges::copy(with_role(Role::spare), std::back_inserter(unread));
    std::erase_if(unread, [&](size_t i) { return columns_[i].title.empty(); });
    return fmt::format("Read as a table: {}.{}", text,
                       unread.empty() ? "" : " Not used: " + titles_of(unread) + ".");
  }

  Run finish() {
    std::vector<ImportedRow> rows;
    bool repeated = false;
    for (auto& [row, seconds, rates] : points_) {
      repeated = repeated || seconds.size() > 1 || rates.size() > 1;
      if (!seconds.empty()) {
        row.device_time = seconds.size() > 1 ? summarise(seconds) : Summary{.seconds = seconds[0]};
      }
      if (!rates.empty()) {
        row.bytes_per_s = summarise(rates).seconds;
      }
      rows.push_back(std::move(row));
    }
    Run run = imported_run(Tool::table, std::move(rows), {});
    run.complete = !sheet_.cut_short();
    std::vector<std::string> remarks = {
        reading(), unit_remark_, size_remark_,
        repeated ? "Rows with the same settings are repetitions; their median is shown." : "",
        footer_line_ > 0
            ? fmt::format("Totals and sentences, as on line {}, are left out.", footer_line_)
            : ""};
    std::erase(remarks, "");
    std::ranges::copy(sheet_.remarks(), std::back_inserter(remarks));
    for (std::string& text : remarks) {
      remark(run, std::move(text));
    }
    return run;
  }

  Sheet& sheet_;
  TablePreview table_;
  std::vector<PlainColumn>& columns_;
  const TableUnit* given_unit_;
  Places name_;
  Places size_;
  Places axes_;
  Places times_;
  Places checks_;
  Places units_;
  bool sizes_in_titles_ = false;
  std::string last_name_;
  std::string unit_remark_;
  std::string size_remark_;
  size_t footer_line_ = 0;
  std::vector<Repetitions> points_;
  std::map<std::pair<std::string, std::vector<Coordinate>>, size_t> places_;
};

}  // namespace

std::optional<Run> read_plain_table(std::string_view text, const TableOptions& options) {
  const std::optional<TableText> table = find_table(text);
  if (!table) {
    return std::nullopt;
  }
  // The first row is the header, and a program that appends to a file may print it again.
  std::vector<std::string> header;
  const SheetKind kind{.is_header =
                           [&](const std::vector<std::string>& names) {
                             header = header.empty() ? names : header;
                             return names == header;
                           },
                       .is_numeric = [](std::string_view name) { return !names_kernels(name); },
                       .printed = true};
  Sheet sheet = Sheet::at(table->text, table->line, table->delimiter, kind);
  Run run = PlainTable(sheet, options).read();
  run.table_options = options;
  return run;
}

}  // namespace wf
