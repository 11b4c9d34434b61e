#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/command/console.hpp"
#include "app/command/table_options.hpp"
#include "engine/analysis/comparison_table.hpp"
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

Exit compare_files(const Arguments& arguments) {
  if (arguments.files.size() != 2) {
    throw InputError("compare takes two runs, as in 'warpfold compare old.json new.json'");
  }
  const Format format = read_format(arguments);
  std::optional<double> percent;
  arguments.read("fail-slower", percent, parse_percent);
  Clock clock = Clock::device;
  arguments.read("clock", clock, parse_id<Clock>);

  const TableOptions table = read_table_options(arguments);
  const Run before = open_run(arguments.files[0], table);
  const Run after = open_run(arguments.files[1], table);
  const Comparison comparison = compare(before, after, clock, arguments["baseline"]);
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
  return {.name = "compare",
          .summary = "Say which points of a new run are faster or slower than in an old one",
          .options = with_table_options(
              {{"fail-slower", "PERCENT",
                "exit with 1 if a point is more than this much slower, or is wrong, failed or no "
                "longer measured; with 4 if the runs are too noisy to tell"},
               {"baseline", "KERNEL",
                "an unchanged kernel in both runs, by whose ratios the others' are divided"},
               {"clock", "NAME", "device (wherever both runs have it; default) or call"},
               format_option()}),
          .files_help = "the old run, then the new one",
          .examples =
              "  warpfold compare before.json after.json\n"
              "  warpfold compare baseline.json new.json --fail-slower 5\n"
              "  warpfold compare recorded:h100/overview recorded:h200/overview --format csv",
          .run = compare_files};
}

}  // namespace wf
