#include <algorithm>

#include "engine/plot/chart_data.hpp"
#include "engine/text/text.hpp"

namespace wf {

void mark_warnings(Chart& chart) {
  std::vector<std::pair<std::string, std::vector<std::string>>> warned;  // ids by warning
  const auto mark = [&](const Source& source, std::string& name) {
    const UserKernel* user =
        source.run == nullptr || source.measurement == nullptr
            ? nullptr
            : find_user_kernel(source.run->user_kernels, source.measurement->point.kernel);
    if (user == nullptr || user->warning.empty() || !source.measurement->call_time) {
      return;
    }
    name += " (!)";
    auto group = std::ranges::find(warned, user->warning, &decltype(warned)::value_type::first);
    auto& ids = (group != warned.end() ? *group : warned.emplace_back(user->warning, 0)).second;
    if (std::ranges::count(ids, user->id) == 0) {
      ids.push_back(user->id);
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
