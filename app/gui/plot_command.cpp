#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "app/command/picture_options.hpp"
#include "app/command/table_options.hpp"
#include "app/gui/commands.hpp"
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

std::vector<Option> chart_options() {
  return {
      {"view", "NAME", join(ids_of<View>(), ", ", std::identity()) + ", compare or trace"},
      {"metric", "NAME", either_of(ids_of<Metric>())},
      {"x", "AXIS",
       "The x axis: n, block, offset, chunk, type, memory, ..., or an axis of another tool's file"},
      {"baseline", "KERNEL", "The kernel that speed-ups are relative to"},
      {"reference", "RUN",
       "The run that ratios are relative to: a file, or its position (default 1)"},
      {"clock", "NAME", "device (wherever a kernel has it; default) or call"},
      {"at", "COUNT", "The input size, for charts that show one size: 16Mi, 1e8"},
      {"only", "AXIS=LIST", "Show only these, as in kernel=cub,tuned; may repeat", true},
      {"x-scale", "NAME", "log or linear"},
      {"y-scale", "NAME", "log or linear"},
      {"phases", "NAME", "In the memory view: all (default) or call"},
      {"x-range", "LOW..HIGH", "Zooms in, as in 1Ki..16Mi"},
      {"y-range", "LOW..HIGH", "In the axis's unit; seconds for a time"},
      {"name", "TEXT", "What the legend calls a run; once for each FILE", true}};
}

std::vector<Option> step_options() {
  return {
      {"kernel", "LIST", "One kernel, or two side by side"},
      {"source", "FILE", "A kernel of your own; it comes first"},
      {"launch", "NAME=VALUE", "An option of 'trace' for that source; may repeat", true},
      {"op", "NAME", "The operation (default sum)"},
      {"type", "NAME", "The element type (default i32)"},
      {"block", "COUNT", "Threads per block (default 64)"},
      {"values", "LIST", "Your own numbers"},
      {"ptx", "NAME", "optimised (default) or debug"},
      {"frame", "LIST", "For each kernel, from 1 (default: one that shows its idea, or its fault)"},
      {"tree", "NAME", "line (default) draws the tree up to that frame; whole draws all of it"},
      {"lanes", "NAME", "The lanes drawn in a shuffle: used (default) or all"},
      {"pick", "LIST", "For each kernel, ROW:CELL of a value to trace back, or none"}};
}

bool has_any(const Arguments& arguments, const std::vector<Option>& options) {
  return std::ranges::any_of(options, [&](const Option& each) { return arguments.has(each.name); });
}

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
View view_for(const Arguments& arguments, View usual) {
  View view = usual;
  const bool wants_axes = !(arguments["x"] + arguments["x-scale"] + arguments["y-scale"] +
                            arguments["x-range"] + arguments["y-range"])
                               .empty();
  if ((!(arguments["metric"] + arguments["reference"]).empty() && !info_of(usual).any_metric) ||
      arguments.has("x") || (wants_axes && !info_of(usual).has_plots)) {
    view = View::curves;
  }
  arguments.with("view", [&](const auto& text) {
    // The Compare tab's chart is the curves of a ratio. The Trace tab never comes here.
    std::vector<std::string_view> names = ids_of<View>();
    names.insert(names.end(), {"compare", "trace"});
    const size_t place = index_of_id(text, names, "view");
    view = place < every<View>().size() ? every<View>()[place] : View::curves;
  });
  return view;
}

/// An option that the view would ignore is more likely a mistake than meant.
void refuse_unused(const Arguments& arguments, const ChartRequest& made) {
  const bool curves = made.view == View::curves;
  const bool ladder = made.view == View::ladder;
  const ViewInfo& view = info_of(made.view);
  const auto require = [&](const char* name, bool used, const char* where) {
    if (arguments.has(name) && !used) {
      throw InputError(fmt::format("--{} has no effect on this chart; it is for {}", name, where));
    }
  };
  require("metric", view.any_metric, "--view curves, ladder and heat-map");
  require("reference", made.metric == Metric::ratio, "--metric ratio");
  require("x", view.any_x, "--view curves");
  require("baseline", ladder || (view.any_metric && made.metric == Metric::speedup),
          "--metric speedup and --view ladder");
  require("at", (!curves && !view.all_sizes) || shows_one_size(made), "charts that show one size");
  require("x-scale", view.has_plots && made.log_x, "curves over a number");
  require("y-scale", view.has_plots, "--view curves and accuracy");
  require("x-range", view.has_plots, "--view curves and accuracy");
  require("y-range", view.has_plots, "--view curves and accuracy");
  require("phases", made.view == View::memory, "--view memory");
}

void read_ratio(const Arguments& arguments, ChartRequest& request) {
  const std::vector<std::string>& files = arguments.files;
  const bool compares = lower_case(arguments["view"]) == "compare";
  if (!arguments.has("metric") && (compares || arguments.has("reference"))) {
    request.metric = Metric::ratio;
  }
  if (compares && request.metric != Metric::ratio) {
    throw InputError("--view compare shows ratios; for another metric, use --view curves");
  }
  if (request.metric == Metric::ratio && files.size() < 2) {
    throw InputError("a ratio needs two runs or more, as in 'warpfold plot old.json new.json'");
  }
  arguments.with("reference", [&](const std::string& text) {
    const auto named = std::ranges::find(files, text);
    request.reference = named != files.end() ? static_cast<size_t>(named - files.begin())
                                             : whole_text_as<size_t>(text).value_or(0) - 1;
    if (request.reference >= files.size()) {
      throw InputError(
          fmt::format("{} is not one of the runs; name one, or give its position from 1 to {}",
                      quote(text), files.size()));
    }
  });
}

ChartRequest request_for(const Arguments& arguments, const std::vector<RunPtr>& runs) {
  const AxisValues axes = axis_values(points_of(runs));
  ChartRequest request = default_request(*runs.front());
  const View view = view_for(arguments, request.view);
  if (view != request.view && view != View::curves) {
    request.metric = Metric::bandwidth;
  }
  request.view = view;
  arguments.with("baseline", [&](const auto& text) {
    request.baseline = axes.value_named(kernel_axis(), text);
    request.metric = view == View::curves ? Metric::speedup : request.metric;
  });
  arguments.with("metric", [&](const auto& text) { request.metric = parse_id<Metric>(text); });
  arguments.with("x", [&](const auto& text) {
    request.x = axes.named(text);
    if (axes.values(*request.x).empty()) {
      throw InputError(fmt::format("no point of these runs has a {} axis", request.x->id));
    }
  });
  arguments.with("clock", [&](const auto& text) { request.clock = parse_id<Clock>(text); });
  arguments.with("at", [&](const auto& text) {
    request.size = parse_count(axes.value_named(size_axis(), text));
  });
  arguments.with("only", [&](const auto& text) { add_filter(text, axes, request.only); });
  arguments.with("x-scale", [&](const auto& text) {
    request.log_x = is_second(text, "scale", "linear", "log");
  });
  arguments.with("y-scale", [&](const auto& text) {
    request.log_y = is_second(text, "scale", "linear", "log");
  });
  arguments.with("phases", [&](const auto& text) {
    request.call_phases_only = is_second(text, "choice", "all", "call");
  });
  request.run_names = file_labels(arguments.files);
  read_ratio(arguments, request);
  return request;
}

Figure figure_of_runs(const Arguments& arguments) {
  if (has_any(arguments, step_options())) {
    throw InputError(
        "options such as --kernel, --op and --type are for --view trace; to show part of a run, "
        "write "
        "as in --only kernel=cub,tuned");
  }
  Arguments opened = arguments;
  const std::vector<RunPtr> runs = open_all(opened.files, read_table_options(arguments));
  ChartRequest request = request_for(opened, runs);
  std::vector<std::string> names;
  arguments.with("name", [&](const std::string& name) { names.push_back(name); });
  if (!names.empty()) {
    if (runs.size() < 2 || std::set(names.begin(), names.end()).size() != runs.size() ||
        names.size() != runs.size()) {
      throw InputError("give a different --name for each of the overlaid runs");
    }
    request.run_names = names;
    request.names_first = true;
  }
  Described described = describe_chart(runs, request);
  refuse_unused(arguments, described.request);
  account_for_imports(arguments, request, described);
  if (!described.chart.blank.empty()) {
    throw InputError("no point matches --only");
  }
  const Zoom zoom = parse_zoom(described.chart, {arguments["x-range"], arguments["y-range"]});
  return chart_figure(std::make_shared<const Chart>(std::move(described.chart)), zoom);
}

void refuse_chart_options(Arguments arguments) {
  arguments.options.erase("view");
  arguments.options.erase("at");
  if (!arguments.files.empty() || has_any(arguments, chart_options())) {
    throw InputError(
        "--view trace draws the simulator's tree, so it takes no run and no option of a chart");
  }
}

Exit plot(const Arguments& arguments) {
  refuse_empty_values(arguments);
  const std::string view = lower_case(arguments["view"]);
  const bool steps = view == "trace" || view == "step";
  if ((arguments.files.empty() && !steps) || !arguments.has("o")) {
    throw InputError("name a run and a picture, as in 'warpfold plot run.json -o run.png'");
  }
  picture_format(arguments["o"]);
  require_writable(arguments["o"]);
  const PictureSettings settings = picture_settings(arguments);
  if (steps) {
    refuse_chart_options(arguments);
  }
  const Figure figure = steps ? traced_figure(arguments) : figure_of_runs(arguments);
  with_no_display([&] { prepare_export(figure, arguments["o"], settings)(); });
  return Exit::fine;
}

}  // namespace

PictureSettings picture_settings(const Arguments& arguments) {
  PlotOptions given;
  for (const auto& [name, text] : arguments.options) {
    given.push_back({name, text});
  }
  PictureSettings settings = settings_from(given);
  if (!settings.trim.heading && !settings.trim.title.empty()) {
    throw InputError("--title has no effect with --heading off");
  }
  return settings;
}

Command plot_command() {
  std::vector<Option> options = {{.name = "o",
                                  .value_name = "FILE",
                                  .help = "The picture to write: .png, .svg or .pdf",
                                  .alias = "output"}};
  for (const auto& [heading, group] :
       {std::pair{"", chart_options()},
        {"The picture", picture_options()},
        {"With --view trace, which takes no FILE", step_options()}}) {
    for (const Option& option : group) {
      options.emplace_back(option).heading = heading;
    }
  }
  return {
      .name = "plot",
      .summary = "Draw the window's chart, with no display",
      .options = with_table_options(options),
      .files_help = "Run files, or names such as recorded:h100/ladder; overlaid",
      .files = FileCount::any,
      .remark = "Defaults come from the first run's experiment, or else from its data.",
      .examples =
          "  warpfold plot run.json -o run.png\n"
          "  warpfold plot recorded:h100/ladder --at 16Mi --style paper -o ladder.pdf\n"
          "  warpfold plot --view trace --kernel strided-shared,sequential-shared --style slide "
          "-o trees.svg\n"
          "  warpfold plot recorded:h100/overview recorded:h200/overview --only "
          "kernel=cub,tuned -o GPUs.svg\n"
          "  warpfold plot before.json after.json --view compare -o change.png\n"
          "  warpfold plot run.json --metric speedup --baseline cub --size 1200x800 --theme "
          "dark -o gain.png",
      .run = plot};
}

}  // namespace wf
