#pragma once

#include "ui/tables/sorted_table.hpp"

namespace wf {

/// The points of the runs on screen, under the columns that suit them.
class PointTable : public SortedTable {
 public:
  explicit PointTable(Selection& selection);
};

}  // namespace wf
