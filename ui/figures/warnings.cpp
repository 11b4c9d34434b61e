#include "ui/figures/warnings.hpp"

#include <algorithm>

#include "engine/model/text.hpp"

namespace wf {

void mark_warnings(Chart& chart) {
  std::vector<std::pair<std::string, std::vector<std::string>>> warned;  // ids by warning
  const auto mark = [&](const Source& source, std::string& name) {
    const OwnKernel* own =
        source.run == nullptr || source.measurement == nullptr
            ? nullptr
            : find_own_kernel(source.run->own_kernels, source.measurement->point.kernel);
    if (own == nullptr || own->warning.empty() || !source.measurement->call_time) {
      return;
    }
    name += " (!)";
    auto group = std::ranges::find(warned, own->warning, &decltype(warned)::value_type::first);
    auto& ids = (group != warned.end() ? *group : warned.emplace_back(own->warning, 0)).second;
    if (std::ranges::count(ids, own->id) == 0) {
      ids.push_back(own->id);
    }
  };
  for (Plot& plot : chart.plots) {
    for (Curve& curve : plot.curves) {
      const auto drawn = std::ranges::find_if(curve.dots, &Dot::drawn);
      if (!curve.kernel.empty() && drawn != curve.dots.end()) {
        mark(drawn->source, curve.name);
      }
    }
  }
  for (BarGroup& group : chart.groups) {
    for (Bar& bar : group.bars) {
      mark(bar.source, bar.label);
    }
  }
  for (const auto& [warning, ids] : warned) {
    chart.notes.push_back({"(!) " + join(ids, ", ", std::identity()) + ": " + warning, true});
  }
}

}  // namespace wf
