// warpfold-gui: the window and the chart exporter, to which `warpfold` hands over.
#include <iostream>

#include <CLI/CLI.hpp>

#include "app/completion/completion.hpp"
#include "app/gui/commands.hpp"
#include "app/verbatim_help.hpp"
#include "engine/core/metrics.hpp"
#include "engine/plot/views.hpp"
#include "engine/system/resources.hpp"
#include "engine/text/text.hpp"

namespace {

constexpr int bad_usage = 2;

void declare_gui(CLI::App& command, wf::GuiArguments& arguments) {
  command.add_option("FILE", arguments.files,
                     "Run files, a .cu file to edit, or names such as recorded:h200/ladder");
  command.add_option("--preset", arguments.preset, "The experiment to start on")->type_name("NAME");
  command.add_option("--theme", arguments.theme, "system, light or dark")->type_name("NAME");
  auto* remote = command
                     .add_option_function<std::string>(
                         "--remote", [&](const std::string& host) { arguments.remote = host; },
                         "Measure on another machine, through ssh")
                     ->type_name("HOST");
  command
      .add_option("--remote-program", arguments.remote_program,
                  "Where warpfold is on that machine, if not on its PATH")
      ->type_name("PATH")
      ->needs(remote);
  command.footer(R"(Examples:
  warpfold gui
  warpfold gui --remote me@server
  warpfold gui --preset memory --theme dark
  warpfold gui before.json after.json)");
}

/// An empty value is more likely an unset shell variable than a wish for the default.
std::string refuse_empty(const std::string& text) {
  return text.empty() ? "the value is empty" : "";
}

/// Gives a function that adds options under that heading of the help.
auto adder(CLI::App& command, const char* heading) {
  return [&command, heading](const char* name, auto& value, const char* type,
                             const std::string& help) {
    CLI::Option* option =
        command.add_option(name, value, help)->type_name(type)->check(refuse_empty);
    return heading != nullptr ? option->group(heading) : option;
  };
}

void declare_picture(CLI::App& command, wf::PlotOptions& options) {
  const auto add = [&](const std::string& name, const char* type, const char* help) {
    const auto take = [&options, name](const std::string& text) {
      options.push_back({name, text});
    };
    command.add_option_function<std::string>("--" + name, take, help)
        ->type_name(type)
        ->check(refuse_empty)
        ->group("The picture");
  };
  add("style", "NAME", "screen (default), slide, paper or grey; sets the options below");
  add("size", "WxH", "1920x1080 (default), 84x60mm, 6.5x4in; a width alone fits the height");
  add("dpi", "NUMBER", "Pixels to the inch (default 96; 300 for a size in mm or in)");
  add("font", "FAMILY", "An installed font");
  add("font-size", "POINTS", "Of the axes' labels, or auto for in proportion to the picture");
  add("theme", "NAME", "light (default), dark or grey");
  add("title", "TEXT", "In place of the one that says what was reduced");
  add("heading", "on|off", "Title and subtitle");
  add("footer", "on|off", "GPU, versions and method");
}

void declare_step(CLI::App& command, wf::StepArguments& step) {
  const auto add = adder(command, "With --view step, which takes no FILE");
  add("--kernel", step.kernel, "LIST", "One kernel, or two side by side");
  add("--source", step.source, "FILE", "A kernel of your own; it comes first");
  add("--launch", step.launch, "NAME=VALUE", "An option of 'trace' for that source; may repeat")
      ->allow_extra_args(false);
  add("--op", step.op, "NAME", "The operation (default sum)");
  add("--type", step.type, "NAME", "The element type (default i32)");
  add("--block", step.block, "COUNT", "Threads in a block (default 64)");
  add("--values", step.values, "LIST", "Your own numbers");
  add("--ptx", step.ptx, "NAME", "optimised (default) or debug");
  add("--frame", step.frame, "LIST", "For each kernel, from 1 (default: its finished tree)");
  add("--tree", step.tree, "NAME", "line (default) or whole; whether the frame's line stands out");
  add("--pick", step.pick, "LIST", "For each kernel, ROW:CELL of a value to trace back, or none");
}

void declare_report(CLI::App& command, wf::ReportArguments& arguments) {
  const auto add = adder(command, nullptr);
  add("FILE", arguments.file, "", "A run file, or a name such as recorded:h100/ladder");
  add("-o,--output", arguments.output, "FILE", "The page to write: .html");
  add("--title", arguments.title, "TEXT", "In place of the one that names experiment and GPU");
  command.footer(R"(Examples:
  warpfold report run.json -o run.html
  warpfold report recorded:h200/ladder --title 'Week 3' -o ladder.html)");
}

void declare_plot(CLI::App& command, wf::PlotArguments& arguments) {
  const auto add = adder(command, nullptr);
  add("FILE", arguments.files, "", "Run files, or names such as recorded:h100/ladder; overlaid");
  add("-o,--output", arguments.output, "FILE", "The picture to write: .png, .svg or .pdf");
  add("--view", arguments.view, "NAME",
      wf::join(wf::ids_of<wf::View>(), ", ", std::identity()) + ", compare or step");
  add("--metric", arguments.metric, "NAME", wf::either_of(wf::ids_of<wf::Metric>()));
  add("--x", arguments.x, "AXIS",
      "The x axis: n, block, offset, chunk, type, memory, ..., or an axis of another tool's file");
  add("--baseline", arguments.baseline, "KERNEL", "What speed-ups are counted from");
  add("--reference", arguments.reference, "RUN",
      "What ratios are to: a file, or its place (default 1)");
  add("--clock", arguments.clock, "NAME", "device (wherever a kernel has it; default) or call");
  add("--at", arguments.at, "COUNT", "The elements, where one size is shown: 16Mi, 1e8");
  add("--only", arguments.only, "AXIS=LIST", "Show only these, as in kernel=cub,tuned; may repeat")
      ->allow_extra_args(false);
  add("--x-scale", arguments.x_scale, "NAME", "log or linear");
  add("--y-scale", arguments.y_scale, "NAME", "log or linear");
  add("--phases", arguments.phases, "NAME", "In the memory view: all (default) or call");
  add("--x-range", arguments.x_range, "LOW..HIGH", "Zooms in, as in 1Ki..16Mi");
  add("--y-range", arguments.y_range, "LOW..HIGH", "In the axis's unit; seconds for a time");
  add("--name", arguments.names, "TEXT", "What the legend calls a run; once for each FILE")
      ->allow_extra_args(false);
  declare_picture(command, arguments.picture);
  declare_step(command, arguments.step);
  command.footer(R"(What is not given follows the first run's experiment, or else suits the data.

Examples:
  warpfold plot run.json -o run.png
  warpfold plot recorded:h100/ladder --at 16Mi --style paper -o ladder.pdf
  warpfold plot --view step --kernel strided-shared,sequential-shared --style slide -o trees.svg
  warpfold plot recorded:h100/overview recorded:h200/overview --only kernel=cub,tuned -o GPUs.svg
  warpfold plot before.json after.json --view compare -o change.png
  warpfold plot run.json --metric speedup --baseline cub --size 1200x800 --theme dark -o gain.png)");
}

int run(int count, char** words) {
  CLI::App app("Warpfold's window and charts.", "warpfold");
  wf::keep_footers_verbatim(app);
  app.set_version_flag("--version", "warpfold " + std::string(wf::program_version()));
  app.require_subcommand(0, 1);
  wf::GuiArguments gui;
  wf::PlotArguments plot;
  declare_gui(*app.add_subcommand("gui", "Open the window"), gui);
  CLI::App& plot_command = *app.add_subcommand("plot", "Draw the window's chart, with no display");
  declare_plot(plot_command, plot);
  wf::ReportArguments report;
  CLI::App& report_command = *app.add_subcommand("report", "Write a run as one HTML page");
  declare_report(report_command, report);
  if (wf::asks_to_complete(count, words)) {
    std::cout << wf::complete(app, count, words);
    return 0;
  }
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto given = app.get_subcommands();
    throw std::runtime_error(std::string(error.what()) + "; see 'warpfold " +
                             (given.empty() ? "gui" : given.front()->get_name()) + " --help'");
  }
  if (report_command.parsed()) {
    return wf::report(report);
  }
  return plot_command.parsed() ? wf::plot(plot) : wf::open_window(gui);
}

}  // namespace

int main(int count, char** words) {
  try {
    return run(count, words);
  } catch (const std::exception& error) {
    std::cerr << "warpfold: " << wf::printable(error.what()) << '\n';
    return bad_usage;
  }
}
