// A table that someone's own program printed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/run.hpp"
#include "engine/import/table_columns.hpp"
#include "engine/text/errors.hpp"

namespace wf {

/// What a user needs to see in order to explain a table.
struct TablePreview {
  std::vector<PlainColumn> columns;            // with the roles that were guessed
  std::vector<std::vector<std::string>> rows;  // the first few
};

/// The table would open with a unit, or with other columns.
class UnclearTable : public InputError {
 public:
  UnclearTable(const std::string& message, std::shared_ptr<const TablePreview> table)
      : InputError(message), preview(std::move(table)) {}

  std::shared_ptr<const TablePreview> preview;
};

/// Empty if the text has no table. The run's remarks say how the columns were read.
std::optional<Run> read_plain_table(std::string_view text, const TableOptions& options);

}  // namespace wf
