#include "app/command/table_options.hpp"

#include "engine/import/table_columns.hpp"

namespace wf {

std::vector<Option> with_table_options(std::vector<Option> options) {
  options.push_back(
      {"unit", "UNIT", "of a plain table whose header gives none: " + either_of(table_unit_ids())});
  options.push_back({"columns", "LIST",
                     "a plain table's columns, by title or number: name=kernel,size=N,time=3"});
  return options;
}

TableOptions read_table_options(const Arguments& arguments) {
  TableOptions options{.columns = arguments["columns"]};
  arguments.read("unit", options.unit, [](const auto& text) { return parse_table_unit(text).id; });
  arguments.with("columns", parse_column_choices);
  return options;
}

}  // namespace wf
