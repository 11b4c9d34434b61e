#pragma once

#include <string>
#include <vector>

namespace wf {

/// One option of `warpfold plot`, as it is typed but for quoting.
struct PlotOption {
  std::string name;  // without the dashes
  std::string value;

  bool operator==(const PlotOption&) const = default;
};

using PlotOptions = std::vector<PlotOption>;

}  // namespace wf
