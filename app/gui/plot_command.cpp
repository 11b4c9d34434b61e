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

/// A command line holds no control character, so a name that has one is given as it is shown.
const std::string* spelled(const AxisValues& axes, Setting setting, std::string_view text) {
  const auto& values = axes.values(setting);
  const auto found =
      std::ranges::find(values, text, [](const std::string& v) { return printable(v); });
  return found == values.end() ? nullptr : &*found;
}

/// The value as the runs spell it. The window falls back on what a run has; a script must be told.
std::string value_in(const AxisValues& axes, Setting setting, std::string_view text) {
  if (const std::string* exact = spelled(axes, setting, text)) {
    return *exact;
  }
  const auto& values = axes.values(setting);
  std::vector<std::string> spellings = {std::string(text), lower_case(text)};
  if (!text.empty() && text[0] >= '0' && text[0] <= '9' && setting != Setting::kernel) {
    spellings = {format_count(parse_count(text)), std::to_string(parse_count(text))};
  }
  if (const auto found = std::ranges::find_first_of(values, spellings); found != values.end()) {
    return *found;
  }
  constexpr size_t most_listed = 40;
  throw InputError(fmt::format(
      "no point has {} {}; the runs have {}{}", id_of(setting), quote(text),
      values.empty() ? "none"
                     : join(std::span(values).first(std::min(values.size(), most_listed)), ", ",
                            std::identity()),
      values.size() > most_listed ? ", ..." : ""));
}

void add_filter(const std::string& text, const AxisValues& axes, Filter& filter) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || trim(text.substr(equals + 1)).empty()) {
    throw InputError(quote(text) +
                     " is not a setting with its values; write as in kernel=cub,tuned");
  }
  const auto setting = parse_id<Setting>(trim(text.substr(0, equals)));
  const std::string_view list = std::string_view(text).substr(equals + 1);
  std::vector<std::string>& wanted = filter[setting];
  if (const std::string* whole = spelled(axes, setting, list)) {
    wanted.push_back(*whole);  // a kernel's name may hold commas
  } else if (list != "all") {
    for (const std::string_view value : split(list, ',')) {
      wanted.push_back(value_in(axes, setting, value));
    }
  }
}

/// Asking for a metric or an axis is asking for a view that has one.
View view_for(const PlotArguments& arguments, View usual) {
  View view = usual;
  const bool wants_axes =
      !(arguments.x + arguments.x_scale + arguments.y_scale + arguments.x_range + arguments.y_range)
           .empty();
  if ((!(arguments.metric + arguments.reference).empty() && usual != View::ladder) ||
      !arguments.x.empty() || (wants_axes && usual != View::accuracy)) {
    view = View::curves;
  }
  option("view", arguments.view, [&](const auto& text) {
    // The Compare tab's chart is the curves of a ratio. The Step view never comes here.
    const std::vector<std::string_view> names = {"curves",   "ladder",  "memory",
                                                 "accuracy", "compare", "step"};
    view = static_cast<View>(index_of_id(text, names, "view") % EnumTable<View>::rows.size());
  });
  return view;
}

/// An option that the view would ignore is more likely a mistake than a wish.
void refuse_unused(const PlotArguments& arguments, const ChartRequest& made) {
  const bool curves = made.view == View::curves;
  const bool ladder = made.view == View::ladder;
  const bool has_axes = curves || made.view == View::accuracy;
  const auto require = [](const char* name, const std::string& text, bool used, const char* where) {
    if (!text.empty() && !used) {
      throw InputError(fmt::format("--{} has no effect on this chart; it is for {}", name, where));
    }
  };
  require("metric", arguments.metric, curves || ladder, "--view curves and ladder");
  require("reference", arguments.reference, made.metric == Metric::ratio, "--metric ratio");
  require("x", arguments.x, curves, "--view curves");
  require("baseline", arguments.baseline, ladder || (curves && made.metric == Metric::speedup),
          "--metric speedup and --view ladder");
  require("at", arguments.at, !curves || shows_one_size(made), "charts that show one size");
  require("x-scale", arguments.x_scale, has_axes && made.log_x, "curves over a number");
  require("y-scale", arguments.y_scale, has_axes, "--view curves and accuracy");
  require("x-range", arguments.x_range, has_axes, "--view curves and accuracy");
  require("y-range", arguments.y_range, has_axes, "--view curves and accuracy");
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
  const AxisValues axes(points_of(runs));
  ChartRequest request = default_request(*runs.front());
  const View view = view_for(arguments, request.view);
  if (view != request.view && view != View::curves) {
    request.metric = Metric::bandwidth;
  }
  request.view = view;
  option("baseline", arguments.baseline, [&](const auto& text) {
    request.baseline = value_in(axes, Setting::kernel, text);
    request.metric = view == View::curves ? Metric::speedup : request.metric;
  });
  option("metric", arguments.metric,
         [&](const auto& text) { request.metric = parse_id<Metric>(text); });
  option("x", arguments.x, [&](const auto& text) {
    if (read_axis(text, axes, request)) {
      return;
    }
    request.x = parse_id<Setting>(text == "size" || text == "sizes" ? "n" : text);
    if (axes.values(*request.x).empty()) {
      throw InputError(fmt::format("no point of these runs has a {} setting", id_of(*request.x)));
    }
  });
  option("clock", arguments.clock,
         [&](const auto& text) { request.clock = parse_id<Clock>(text); });
  option("at", arguments.at,
         [&](const auto& text) { request.size = parse_count(value_in(axes, Setting::n, text)); });
  for (const std::string& filter : arguments.only) {
    option("only", filter, [&](const auto& text) {
      if (!read_axis_filter(text, axes, request)) {
        add_filter(text, axes, request.only);
      }
    });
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
