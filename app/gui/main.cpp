// warpfold-gui: the window and the chart exporter, to which `warpfold gui` and `plot` hand over.
#include <iostream>

#include <CLI/CLI.hpp>

#include "app/completion/completion.hpp"
#include "app/gui/commands.hpp"
#include "app/verbatim_help.hpp"
#include "engine/model/resources.hpp"
#include "engine/model/text.hpp"

namespace {

constexpr int bad_usage = 2;

void declare_gui(CLI::App& command, wf::GuiArguments& arguments) {
  command.add_option("FILE", arguments.files, "Run files, or names such as recorded:h200/ladder");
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

void declare_plot(CLI::App& command, wf::PlotArguments& arguments) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    // An empty value is more likely an unset shell variable than a wish for the default.
    return command.add_option(name, value, help)
        ->type_name(type)
        ->check([](const std::string& text) {
          return std::string(text.empty() ? "the value is empty" : "");
        });
  };
  add("FILE", arguments.files, "", "Run files, or names such as recorded:h100/ladder; overlaid");
  add("-o,--output", arguments.output, "FILE", "The picture to write: .png, .svg or .pdf");
  add("--view", arguments.view, "NAME", "curves, ladder, memory, accuracy or compare");
  add("--metric", arguments.metric, "NAME",
      "bandwidth, throughput, time, peak, speedup, error or ratio");
  add("--x", arguments.x, "SETTING",
      "The x axis: n, block, offset, chunk, type, memory, ..., or an axis of another tool's file");
  add("--baseline", arguments.baseline, "KERNEL", "What speed-ups are counted from");
  add("--reference", arguments.reference, "RUN",
      "What ratios are to: a file, or its place (default 1)");
  add("--clock", arguments.clock, "NAME", "device (wherever a kernel has it; default) or call");
  add("--at", arguments.at, "COUNT", "The elements, where one size is shown: 16Mi, 1e8");
  add("--only", arguments.only, "SETTING=LIST",
      "Show only these, as in kernel=cub,tuned; may repeat")
      ->allow_extra_args(false);
  add("--x-scale", arguments.x_scale, "NAME", "log or linear");
  add("--y-scale", arguments.y_scale, "NAME", "log or linear");
  add("--phases", arguments.phases, "NAME", "In the memory view: all (default) or call");
  add("--size", arguments.size, "WxH", "In pixels (default 1920x1080)");
  add("--title", arguments.title, "TEXT", "In place of the one that says what was reduced");
  add("--theme", arguments.theme, "NAME", "light (default) or dark");
  command.footer(R"(What is not given follows the first run's experiment, or else suits the data.

Examples:
  warpfold plot run.json -o run.png
  warpfold plot recorded:h100/ladder --at 16Mi -o ladder.pdf
  warpfold plot recorded:h100/overview recorded:h200/overview --only kernel=cub,tuned -o cards.svg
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
  if (wf::asks_to_complete(count, words)) {
    std::cout << wf::complete(app, count, words);
    return 0;
  }
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(std::string(error.what()) + "; see 'warpfold " +
                             (plot_command.count() > 0 ? "plot" : "gui") + " --help'");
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
