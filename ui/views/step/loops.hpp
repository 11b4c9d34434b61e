// The value of a loop's variable at each level of a tree. A recording holds no variables, so the
// values are worked out from the loop's header, and used only if the levels bear them out.
#pragma once

#include <string>
#include <vector>

#include "ui/views/step/tree.hpp"

namespace wf::stepping {

/// A `for` loop that counts alike in every thread.
struct Loop {
  std::string variable;
  int first_line = 0;
  int last_line = 0;
  std::vector<int64_t> values;
};

/// Those whose header has only numbers, constants of the source and the block's size.
std::vector<Loop> uniform_loops(std::string_view source, uint32_t threads);

/// Names each level "d = 4" after its loop or, failing that, "stride 4" after its reads.
void name_levels(Tree& tree, const Timeline& timeline);

}  // namespace wf::stepping
