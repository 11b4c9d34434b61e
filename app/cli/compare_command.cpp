#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/command/console.hpp"
#include "app/command/table_options.hpp"
#include "engine/analysis/comparison_table.hpp"
#include "engine/core/axis_values.hpp"
#include "engine/core/metrics.hpp"
#include "engine/import/open.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

double parse_percent(std::string_view text) {
  const std::string_view digits = text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0));
  const auto percent = whole_text_as<double>(digits);
  if (!percent || !std::isfinite(*percent) || *percent < 0) {
    throw InputError(quote(text) + " is not a percentage of 0 or more; write it as in 5 or 2.5");
  }
  return *percent;
}

Exit report(const GateResult& gate, double percent) {
  constexpr size_t most_told = 20;
  const size_t failures = gate.failures.size();
  std::ranges::for_each(at_most(gate.failures, most_told), say);
  for (const std::string& line : at_most(gate.measure_again, most_told)) {
    say("cannot tell for " + line);
  }
  if (gate.outcome() == GateOutcome::inconclusive) {
    say(fmt::format("the gate of {}% is inconclusive", percent));
    return Exit::inconclusive;
  }
  say(failures == 0
          ? fmt::format("the gate of {}% passes", percent)
          : fmt::format("the gate of {}% fails, for {}", percent, counted(failures, "reason")));
  return failures == 0 ? Exit::fine : Exit::fault;
}

std::vector<std::string> kernels_of(const Run& run) {
  return AxisValues(all_points(run)).values(kernel_axis());
}

/// Narrows the runs to the kernels of "OLD,NEW".
void choose_kernels(std::string_view text, Run& before, Run& after) {
  const auto [first, second] = split_kernels(text, kernels_of(before));
  if (second.empty()) {
    throw InputError("name two kernels, as in cub,tuned");
  }
  before = only_kernel(before, first);
  after = only_kernel(after, second);
}

std::vector<Metric> parse_metrics(std::string_view text) {
  std::vector<Metric> metrics;
  for (const std::string_view id : split(text, ',')) {
    const auto metric = parse_id<Metric>(id);
    if (info_of(metric).of == nullptr || metric == Metric::time) {
      throw InputError("the times and their ratio are always shown; choose another metric");
    }
    if (std::ranges::count(metrics, metric) == 0) {
      metrics.push_back(metric);
    }
  }
  return metrics;
}

Exit compare_files(const Arguments& arguments) {
  const bool names_kernels = arguments.has("kernel");
  if (arguments.files.size() != 2 && (!names_kernels || arguments.files.size() != 1)) {
    throw InputError(
        "compare takes two runs, as in 'warpfold compare old.json new.json', or one with --kernel");
  }
  if (names_kernels && arguments.has("baseline")) {
    throw InputError("--kernel leaves out all other kernels, so it cannot go with --baseline");
  }
  const Format format = read_format(arguments);
  std::optional<double> percent;
  arguments.read("fail-slower", percent, parse_percent);
  Clock clock = Clock::device;
  arguments.read("clock", clock, parse_id<Clock>);

  const TableOptions table = read_table_options(arguments);
  Run before = open_run(arguments.files[0], table);
  Run after = arguments.files.size() == 2 ? open_run(arguments.files[1], table) : before;
  arguments.with("kernel", [&](const std::string& text) { choose_kernels(text, before, after); });
  // A gate does not guess: to it, a kernel that has gone is a failure.
  const bool one_each = !percent && !arguments.has("baseline") && kernels_of(before).size() == 1 &&
                        kernels_of(after).size() == 1;
  Comparison comparison = names_kernels || one_each
                              ? compare_kernels(before, after, clock)
                              : compare(before, after, clock, arguments["baseline"]);
  arguments.read("metric", comparison.metrics, parse_metrics);
  const auto gate = percent ? std::optional(apply_gate(comparison, *percent)) : std::nullopt;
  if (format == Format::csv) {
    print(comparison_to_csv(comparison));
    for (const std::string& warning : comparison.warnings) {
      say("warning: " + warning);
    }
  } else {
    print(format == Format::json ? comparison_to_json(before, after, comparison, gate)
                                 : comparison_to_text(before, after, comparison));
  }
  if (gate) {
    return report(*gate, *percent);
  }
  const bool faulty = std::ranges::any_of(after.points, [](const Measurement& m) {
    return m.status == Status::wrong || m.status == Status::failed;
  });
  if (faulty) {
    say("the new run has a wrong or failed point");
  }
  return faulty ? Exit::fault : Exit::fine;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .summary = "Say which points of a new run are faster or slower than in an old one",
      .options = with_table_options(
          {{"fail-slower", "PERCENT",
            "exit with 1 if a point is more than this much slower, or is wrong, failed or no "
            "longer measured; with 4 if the runs are too noisy to tell"},
           {"kernel", "OLD,NEW", "set one kernel against another, in one run or in two"},
           {"baseline", "KERNEL",
            "an unchanged kernel in both runs, by whose ratios the others' are divided"},
           {"metric", "NAME,...", "also show these side by side, such as dram-load,bank-conflicts"},
           {"clock", "NAME", "device (wherever both runs have it; default) or call"},
           format_option()}),
      .files_help = "the old run, then the new one",
      .examples =
          "  warpfold compare before.json after.json\n"
          "  warpfold compare baseline.json new.json --fail-slower 5\n"
          "  warpfold compare race.json --kernel old.cu,new.cu\n"
          "  warpfold compare recorded:h100/overview recorded:h200/overview --format csv",
      .run = compare_files};
}

}  // namespace wf
