// What the columns of a plain table mean: guessed from their titles and cells, or told by the user.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/text/enum_table.hpp"

namespace wf {

struct TableUnit {
  std::string_view id;
  std::string_view spellings;  // in lower case, each between spaces
  double factor;               // to seconds, or to bytes a second
  bool is_rate = false;
};

std::vector<std::string_view> table_unit_ids();
/// Null unless the word is a unit.
const TableUnit* find_table_unit(std::string_view word);
/// Throws an InputError that lists the units.
const TableUnit& parse_table_unit(std::string_view word);

/// A `time` may be a rate, by its unit. The last three are never chosen by the user.
enum class Role { name, size, time, axis, ignored, unit, check, spare };

template <>
struct EnumTable<Role> {
  static constexpr auto what = "kind of column";
  static constexpr auto rows = std::to_array<Named<Role>>({{Role::name, "name"},
                                                           {Role::size, "size"},
                                                           {Role::time, "time"},
                                                           {Role::axis, "axis"},
                                                           {Role::ignored, "ignore"},
                                                           {Role::unit, "unit"},
                                                           {Role::check, "check"},
                                                           {Role::spare, "spare"}});
};

/// Those that --columns takes.
inline constexpr std::array chosen_roles = {Role::name, Role::size, Role::time, Role::axis,
                                            Role::ignored};

struct PlainColumn {
  std::string title;
  // What its cells are like.
  size_t figures = 0;
  size_t fractions = 0;  // figures that are not whole
  size_t words = 0;
  const TableUnit* unit = nullptr;  // from its title, or else from a cell

  /// A `spare` column becomes an axis if it tells rows apart.
  Role role = Role::spare;
  std::string label;  // of a time: its title without the unit and words such as "time"

  bool is_numeric() const { return figures > words; }
};

struct ColumnChoice {
  Role role;
  std::string column;  // a title, or a number from 1
};

/// "name=kernel,size=N,time=3", or "kernel,N,3" for the name, the size and the times in that
/// order. Throws an InputError.
std::vector<ColumnChoice> parse_column_choices(std::string_view text);

/// Sets each column's role, label and unit. What the user did not choose is guessed. Throws an
/// InputError if a choice names no column.
void assign_roles(std::vector<PlainColumn>& columns, std::span<const ColumnChoice> choices);

/// "Kernel", "version" and the like.
bool names_kernels(std::string_view title);

/// Whether it numbers the repetitions of one measurement.
bool names_repetition(std::string_view title);

/// "1024", "2^20", "1<<20" or "16Mi" as a count.
std::optional<uint64_t> size_in_title(std::string_view text);

}  // namespace wf
