#include <algorithm>

#include <fmt/core.h>

#include "app/command/console.hpp"
#include "app/gui/commands.hpp"
#include "engine/session/open_runs.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {

std::vector<RunPtr> open_all(std::vector<std::string>& files, const TableOptions& options) {
  std::vector<RunPtr> all;
  std::vector<std::string> names;
  for (const std::string& path : files) {
    for (const OpenRun& found : read_runs(path, options)) {
      if (found.run->points.empty()) {
        throw InputError(quote(path) + " has no points to draw");
      }
      all.push_back(found.run);
      names.push_back(found.path);
    }
  }
  files = std::move(names);
  return all;
}

void account_for_imports(const Arguments& arguments, const ChartRequest& asked,
                         const Described& described) {
  const ChartRequest& made = described.request;
  const AxisValues& axes = described.axes;
  if (axes.has_imported() && !axes.has_native() && !info_of(made.view).needs.empty()) {
    throw InputError("other tools' files have no phases or errors; use --view curves or ladder");
  }
  if (!described.chart.blank.empty()) {
    return;
  }
  if (!(arguments["metric"] + arguments["baseline"]).empty() && made.metric == Metric::time &&
      asked.metric != Metric::time && (arguments.has("metric") || made.view == View::curves)) {
    throw InputError(fmt::format("--metric: the points{} give no {}",
                                 made.x->imported ? " along " + quote(made.x->id) : "",
                                 id_of(asked.metric)));
  }
  if (asked.clock != made.clock) {
    throw InputError("--clock has no effect on this chart, whose points have one time each");
  }
  for (const RunPtr& run : described.chart.runs) {
    std::ranges::for_each(run->remarks, say);
  }
  const std::string others = other_x_axes(axes, *made.x);
  if (!arguments.has("x") && made.x->imported && !others.empty()) {
    say(fmt::format("the x axis is {}; --x chooses another: {}", quote(made.x->id), others));
  }
}

}  // namespace wf
