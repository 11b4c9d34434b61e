#include "app/gui/plot_imported.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "engine/import/open.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// Null where the text is for a setting. An axis may be called "Type" or "n" as well.
const NamedAxis* axis_meant(std::string_view text, const AxisValues& axes) {
  if (const NamedAxis* exact = find_axis(axes.axes(), text)) {
    return exact;
  }
  const std::string id = text == "size" || text == "sizes" ? "n" : lower_case(text);
  const bool is_setting = std::ranges::any_of(every<Setting>(), [&](Setting setting) {
    return id_of(setting) == id && !axes.values(setting).empty();
  });
  return is_setting || !axes.has_imported() ? nullptr : &axis_named(axes.axes(), text);
}

std::string value_on(const NamedAxis& axis, std::string_view text) {
  const auto found = std::ranges::find_if(axis.values, [&](const std::string& value) {
    return value == text || short_value(value) == text ||
           (axis.numeric && number_in(value) == number_in(text));
  });
  if (found == axis.values.end()) {
    const auto listed = std::span(axis.values).first(std::min<size_t>(axis.values.size(), 40));
    throw InputError(fmt::format("no point has {} {}; the runs have {}{}", axis.name, quote(text),
                                 join(listed, ", ", short_value),
                                 listed.size() < axis.values.size() ? ", ..." : ""));
  }
  return *found;
}

void say(const std::string& text) {
  fmt::print(stderr, "warpfold: {}\n", printable(text));
}

}  // namespace

std::vector<RunPtr> open_all(std::vector<std::string>& files) {
  std::vector<RunPtr> all;
  std::vector<std::string> names;
  for (const std::string& path : files) {
    std::vector<Run> runs = open_runs(path);
    for (size_t i = 0; i < runs.size(); ++i) {
      if (runs[i].points.empty()) {
        throw InputError(quote(path) + " has no points to draw");
      }
      all.push_back(std::make_shared<const Run>(std::move(runs[i])));
      names.push_back(runs.size() > 1 ? fmt::format("{}#{}", path, i + 1) : path);
    }
  }
  files = std::move(names);
  return all;
}

bool read_axis(const std::string& text, const AxisValues& axes, ChartRequest& request) {
  const NamedAxis* axis = axis_meant(text, axes);
  request.axis = axis != nullptr ? axis->name : "";
  return axis != nullptr;
}

bool read_axis_filter(const std::string& text, const AxisValues& axes, ChartRequest& request) {
  const size_t equals = text.find('=');
  const NamedAxis* axis =
      equals == std::string::npos ? nullptr : axis_meant(trim(text.substr(0, equals)), axes);
  if (axis == nullptr) {
    return false;
  }
  const std::string list = text.substr(equals + 1);
  std::vector<std::string>& wanted = request.only_axes[axis->name];
  if (std::ranges::count(axis->values, list) > 0) {
    wanted.push_back(list);  // a type's name may hold commas
  } else if (list != "all") {
    for (const std::string_view value : split(list, ',')) {
      wanted.push_back(value_on(*axis, value));
    }
  }
  return true;
}

void account_for_imports(const PlotArguments& arguments, const ChartRequest& asked,
                         const Described& described) {
  const ChartRequest& made = described.request;
  const AxisValues& axes = described.axes;
  if (axes.has_imported() && !axes.has_native() && made.view > View::ladder) {
    throw InputError("other tools' files have no phases or errors; use --view curves or ladder");
  }
  if (!described.chart.blank.empty()) {
    return;
  }
  if (!(arguments.metric + arguments.baseline).empty() && made.metric == Metric::time &&
      asked.metric != Metric::time && (!arguments.metric.empty() || made.view == View::curves)) {
    throw InputError(fmt::format("--metric: the points{} give no {}",
                                 made.axis.empty() ? "" : " along " + quote(made.axis),
                                 id_of(asked.metric)));
  }
  if (asked.clock != made.clock) {
    throw InputError("--clock has no effect on this chart, whose points have one time each");
  }
  for (const RunPtr& run : described.chart.runs) {
    std::ranges::for_each(run->remarks, say);
  }
  const auto listed = std::span(axes.axes()).first(std::min<size_t>(axes.axes().size(), 16));
  const std::string others = join(listed, ", ", [&](const NamedAxis& axis) {
    return axis.name == made.axis || axis.values.size() < 2 ? "" : quote(axis.name);
  });
  if (arguments.x.empty() && !made.axis.empty() && !others.empty()) {
    say(fmt::format("the x axis is {}; --x chooses another: {}", quote(made.axis), others));
  }
}

}  // namespace wf
