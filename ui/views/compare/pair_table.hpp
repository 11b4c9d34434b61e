#pragma once

#include <memory>

#include "engine/analysis/comparison.hpp"
#include "ui/tables/sorted_table.hpp"

namespace wf {

/// A comparison, with the runs that it points into. All are null, or none is.
struct Compared {
  RunPtr before;
  RunPtr after;
  std::shared_ptr<const Comparison> comparison;
};

/// A comparison's matched points, or its unmatched ones.
class PairTable : public SortedTable {
 public:
  PairTable(Selection& selection, bool matched);
  void set_compared(Compared compared);

 private:
  bool matched_;
};

}  // namespace wf
