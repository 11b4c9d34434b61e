#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "app/gui/plot_imported.hpp"
#include "app/gui/plotting.hpp"
#include "engine/plot/describe.hpp"
#include "engine/plot/overlay.hpp"
#include "engine/system/files.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "ui/charts/painters.hpp"
#include "ui/charts/zoom_options.hpp"
#include "ui/picture/picture_settings.hpp"

namespace wf {
namespace {

void add_filter(const std::string& text, const AxisValues& axes, Filter& filter) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || trim(text.substr(equals + 1)).empty()) {
    throw InputError(quote(text) + " is not an axis with its values; write as in kernel=cub,tuned");
  }
  const Axis& axis = axes.named(trim(text.substr(0, equals)));
  const std::string_view list = std::string_view(text).substr(equals + 1);
  std::vector<std::string>& wanted = filter[axis];
  // The name of a kernel or of a type may hold commas.
  const bool one_name = std::ranges::count(axes.values(axis), list, printable) > 0;
  if (one_name || list != "all") {
    for (const std::string_view value : one_name ? std::vector{list} : split(list, ',')) {
      wanted.push_back(axes.value_named(axis, value));
    }
  }
}

/// Asking for a metric or an axis is asking for a view that has one.
View view_for(const PlotArguments& arguments, View usual) {
  View view = usual;
  const bool wants_axes =
      !(arguments.x + arguments.x_scale + arguments.y_scale + arguments.x_range + arguments.y_range)
           .empty();
  if ((!(arguments.metric + arguments.reference).empty() && !info_of(usual).any_metric) ||
      !arguments.x.empty() || (wants_axes && !info_of(usual).has_plots)) {
    view = View::curves;
  }
  option("view", arguments.view, [&](const auto& text) {
    // The Compare tab's chart is the curves of a ratio. The Step view never comes here.
    std::vector<std::string_view> names = ids_of<View>();
    names.insert(names.end(), {"compare", "step"});
    const size_t place = index_of_id(text, names, "view");
    view = place < every<View>().size() ? every<View>()[place] : View::curves;
  });
  return view;
}

/// An option that the view would ignore is more likely a mistake than meant.
void refuse_unused(const PlotArguments& arguments, const ChartRequest& made) {
  const bool curves = made.view == View::curves;
  const bool ladder = made.view == View::ladder;
  const ViewInfo& view = info_of(made.view);
  const auto require = [](const char* name, const std::string& text, bool used, const char* where) {
    if (!text.empty() && !used) {
      throw InputError(fmt::format("--{} has no effect on this chart; it is for {}", name, where));
    }
  };
  require("metric", arguments.metric, view.any_metric, "--view curves and ladder");
  require("reference", arguments.reference, made.metric == Metric::ratio, "--metric ratio");
  require("x", arguments.x, view.any_x, "--view curves");
  require("baseline", arguments.baseline, ladder || (curves && made.metric == Metric::speedup),
          "--metric speedup and --view ladder");
  require("at", arguments.at, !curves || shows_one_size(made), "charts that show one size");
  require("x-scale", arguments.x_scale, view.has_plots && made.log_x, "curves over a number");
  require("y-scale", arguments.y_scale, view.has_plots, "--view curves and accuracy");
  require("x-range", arguments.x_range, view.has_plots, "--view curves and accuracy");
  require("y-range", arguments.y_range, view.has_plots, "--view curves and accuracy");
  require("phases", arguments.phases, made.view == View::memory, "--view memory");
}

void read_ratio(const PlotArguments& arguments, ChartRequest& request) {
  const std::vector<std::string>& files = arguments.files;
  const bool compares = lower_case(arguments.view) == "compare";
  if (arguments.metric.empty() && (compares || !arguments.reference.empty())) {
    request.metric = Metric::ratio;
  }
  if (compares && request.metric != Metric::ratio) {
    throw InputError("--view compare shows ratios; for another metric, use --view curves");
  }
  if (request.metric == Metric::ratio && files.size() < 2) {
    throw InputError("a ratio needs two runs or more, as in 'warpfold plot old.json new.json'");
  }
  option("reference", arguments.reference, [&](const std::string& text) {
    const auto named = std::ranges::find(files, text);
    request.reference = named != files.end() ? static_cast<size_t>(named - files.begin())
                                             : whole_text_as<size_t>(text).value_or(0) - 1;
    if (request.reference >= files.size()) {
      throw InputError(
          fmt::format("{} is none of the runs; name one, or give its place from 1 to {}",
                      quote(text), files.size()));
    }
  });
}

ChartRequest request_for(const PlotArguments& arguments, const std::vector<RunPtr>& runs) {
  const AxisValues axes = axis_values(points_of(runs));
  ChartRequest request = default_request(*runs.front());
  const View view = view_for(arguments, request.view);
  if (view != request.view && view != View::curves) {
    request.metric = Metric::bandwidth;
  }
  request.view = view;
  option("baseline", arguments.baseline, [&](const auto& text) {
    request.baseline = axes.value_named(kernel_axis(), text);
    request.metric = view == View::curves ? Metric::speedup : request.metric;
  });
  option("metric", arguments.metric,
         [&](const auto& text) { request.metric = parse_id<Metric>(text); });
  option("x", arguments.x, [&](const auto& text) {
    request.x = axes.named(text);
    if (axes.values(*request.x).empty()) {
      throw InputError(fmt::format("no point of these runs has a {} axis", request.x->id));
    }
  });
  option("clock", arguments.clock,
         [&](const auto& text) { request.clock = parse_id<Clock>(text); });
  option("at", arguments.at, [&](const auto& text) {
    request.size = parse_count(axes.value_named(size_axis(), text));
  });
  for (const std::string& filter : arguments.only) {
    option("only", filter, [&](const auto& text) { add_filter(text, axes, request.only); });
  }
  option("x-scale", arguments.x_scale,
         [&](const auto& text) { request.log_x = is_second(text, "scale", "linear", "log"); });
  option("y-scale", arguments.y_scale,
         [&](const auto& text) { request.log_y = is_second(text, "scale", "linear", "log"); });
  option("phases", arguments.phases, [&](const auto& text) {
    request.call_phases_only = is_second(text, "choice", "all", "call");
  });
  request.run_names = file_labels(arguments.files);
  read_ratio(arguments, request);
  return request;
}

Figure figure_of_runs(const PlotArguments& arguments) {
  if (arguments.step != StepArguments()) {
    throw InputError(
        "--kernel, --op, --type and their like are for --view step; to show part of a run, write "
        "as in --only kernel=cub,tuned");
  }
  PlotArguments opened = arguments;
  const std::vector<RunPtr> runs = open_all(opened.files);
  ChartRequest request = request_for(opened, runs);
  if (!arguments.names.empty()) {
    if (runs.size() < 2 ||
        std::set(arguments.names.begin(), arguments.names.end()).size() != runs.size() ||
        arguments.names.size() != runs.size()) {
      throw InputError(
          "--name tells overlaid runs apart, so give a different one for each of them");
    }
    request.run_names = arguments.names;
    request.names_first = true;
  }
  Described described = describe_chart(runs, request);
  refuse_unused(arguments, described.request);
  account_for_imports(arguments, request, described);
  if (!described.chart.blank.empty()) {
    throw InputError("no point has all that --only asks for");
  }
  const Zoom zoom = parse_zoom(described.chart, {arguments.x_range, arguments.y_range});
  return chart_figure(std::make_shared<const Chart>(std::move(described.chart)), zoom);
}

void refuse_chart_options(PlotArguments arguments) {
  // Whatever is left once the Step view's own are gone.
  arguments.output = arguments.view = arguments.at = "";
  arguments.step = {};
  arguments.picture = {};
  if (arguments != PlotArguments()) {
    throw InputError(
        "--view step draws the simulator's tree, so it takes no run and no option of a chart");
  }
}

}  // namespace

int plot(const PlotArguments& arguments) {
  const bool steps = lower_case(arguments.view) == "step";
  if ((arguments.files.empty() && !steps) || arguments.output.empty()) {
    throw InputError("name a run and a picture, as in 'warpfold plot run.json -o run.png'");
  }
  picture_format(arguments.output);
  require_writable(arguments.output);
  const PictureSettings settings = settings_from(arguments.picture);
  if (!settings.trim.heading && !settings.trim.title.empty()) {
    throw InputError("--title has no effect with --heading off");
  }
  if (steps) {
    refuse_chart_options(arguments);
  }
  const Figure figure = steps ? traced_figure(arguments) : figure_of_runs(arguments);
  with_no_display([&] { prepare_export(figure, arguments.output, settings)(); });
  return 0;
}

}  // namespace wf
