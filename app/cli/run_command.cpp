// `run` and `show`: the two commands that print runs.
#include <algorithm>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/measuring.hpp"
#include "app/cli/python_options.hpp"
#include "app/cli/remote_options.hpp"
#include "app/cli/source_options.hpp"
#include "app/command/console.hpp"
#include "app/command/table_options.hpp"
#include "engine/analysis/findings.hpp"
#include "engine/core/axis_values.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/formats/run_table.hpp"
#include "engine/import/open.hpp"
#include "engine/json/json_writer.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

std::string render(std::span<const Run> runs, Format format) {
  if (format == Format::csv) {
    return runs_to_csv(runs);
  }
  if (format == Format::table) {
    return join(runs, "\n", [](const Run& run) {
      std::string text = run_to_text(run);
      append(text, "\n", findings_of(run));
      return text;
    });
  }
  return runs.size() == 1 ? run_to_json(runs[0]) : "[\n" + join(runs, ",\n", run_to_json) + "]\n";
}

Exit run(const Arguments& arguments) {
  Preset preset{.sweeps = {Sweep()}};
  arguments.read("preset", preset, preset_named);
  for (Sweep& sweep : preset.sweeps) {
    sweep = read_sweep(arguments, sweep);
  }
  Plan plan{preset.sweeps, preset.sampling, preset.id};
  arguments.read("point-time", plan.sampling.point_s, parse_seconds);
  arguments.read("time-limit", plan.sampling.slow_call_s, parse_seconds);
  plan.counters = arguments.has("counters");
  const Format format = read_format(arguments);
  const auto path = arguments.text("o");
  if (path) {
    require_savable(*path);
  }

  const bool needs_gpu = arguments.has("source") || arguments.has("kernel") ||
                         arguments.has("preset") || arguments.has("memory") ||
                         arguments.has("python");
  const Measured measured = measure(std::move(plan), needs_gpu, arguments);
  // The file comes first: after Ctrl-C, whatever read standard output may be gone.
  // A run that was stopped before its first point must not replace a file that has some.
  const bool saved = !path || measured.run.points.empty() || try_to_save(measured.run, *path);
  print(render({&measured.run, 1}, format));
  return saved ? measured.exit : Exit::bad_input;
}

void choose_axis(const Arguments& arguments, std::vector<Run>& runs) {
  PointList points;
  for (const Run& opened : runs) {
    std::ranges::copy(imported_points(opened), std::back_inserter(points));
  }
  Axis axis;
  arguments.read("x", axis,
                 [&](const auto& text) { return AxisValues(points).imported_named(text); });
  for (Run& opened : runs) {
    choose_x_axis(opened, axis);
  }
}

Exit show(const Arguments& arguments) {
  const Format format = read_format(arguments);
  std::vector<Run> runs;
  for (const std::string& path : arguments.files) {
    for (Run& opened : open_runs(path, read_table_options(arguments))) {
      for (const std::string& remark : opened.remarks) {
        if (format != Format::table) {  // whose heading has them
          say(quote(path) + ": " + remark);
        }
      }
      runs.push_back(std::move(opened));
    }
  }
  if (arguments.has("x")) {
    choose_axis(arguments, runs);
  }
  print(render(runs, format));
  return Exit::fine;
}

}  // namespace

Command run_command() {
  std::vector<Option> options = case_options();
  options.insert(
      options.begin(),
      {"preset", "NAME", "an experiment from 'warpfold list --presets'; other options change it"});
  std::ranges::copy(source_gpu_options(), std::back_inserter(options));
  std::ranges::copy(python_options(), std::back_inserter(options));
  options.insert(
      options.end(),
      {device_option(),
       remote_option(),
       remote_program_option(),
       launcher_option(),
       {"point-time", "SECONDS", "stop sampling a noisy point after this long (default 0.25)"},
       {"time-limit", "SECONDS",
        "skip a kernel's larger sizes once a call takes this long (default 2)"},
       {"processes", "N",
        "measure every point in N fresh processes, to tell compare how much it drifts (default 1)"},
       {"counters", "", "also read each GPU point's hardware counters, for 'warpfold explain'"},
       {"o", "FILE", "also save the run, point by point, as .json, .json.gz or .csv"},
       format_option()});
  return {.name = "run",
          .summary = "Check and time every combination of the settings",
          .options = options,
          .examples =
              "  warpfold run\n"
              "  warpfold run --preset ladder -o ladder.json\n"
              "  warpfold run --preset ladder --remote me@server\n"
              "  warpfold run --kernel cub,tuned --op argmin --sizes 2^10..2^30:x4\n"
              "  warpfold run --kernel cub --sizes 1e8 --memory device,mapped,pinned\n"
              "  warpfold run --source mine.cu --kernel cub -o mine.json\n"
              "  warpfold run --source old.cu --source new.cu --kernel cub\n"
              "  warpfold run --python mine.py --kernel torch,cub\n"
              "  warpfold run --kernel cpu-sequential --type i32 --values 1,5,3 --format csv",
          .run = run};
}

Command show_command() {
  return {
      .name = "show",
      .summary = "Print saved or recorded runs, or the results of other tools",
      .options = with_table_options(
          {format_option(),
           {"x", "AXIS", "the axis of another tool's file to order the points by, and to chart"}}),
      .files_help =
          "run files, tables, files of NVBench or Google Benchmark, or recorded runs such as "
          "recorded:h100/ladder",
      .examples =
          "  warpfold show run.json\n"
          "  warpfold show nvbench.json --x Elements\n"
          "  warpfold show timings.csv --unit ms\n"
          "  warpfold show recorded:h100/overview recorded:h200/overview --format csv",
      .run = show};
}

}  // namespace wf
