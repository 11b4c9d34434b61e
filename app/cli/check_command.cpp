#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/measuring.hpp"
#include "app/cli/python_options.hpp"
#include "app/cli/remote_options.hpp"
#include "app/cli/source_options.hpp"
#include "app/command/console.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/session/plan.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// A user's kernel is written for one operation and type, and seldom for no elements at all.
Sweep user_sweep(const Arguments& arguments) {
  Sweep sweep{.sizes = check_sweeps(arguments.has("quick")).front().sizes};
  std::erase(sweep.sizes, 0);
  return read_sweep(arguments, sweep);
}

std::vector<Sweep> sweeps_to_check(const Arguments& arguments) {
  if (arguments.has("source") || arguments.has("python")) {
    return {user_sweep(arguments)};
  }
  // The settings that were typed narrow every sweep. Typed sizes or numbers are all that is
  // checked.
  const bool user_input = std::ranges::any_of(
      std::array{"sizes", "values", "input", "shape", "width", "axis", "segments"},
      [&](const char* option) { return arguments.has(option); });
  std::vector<Sweep> sweeps = check_sweeps(arguments.has("quick"));
  sweeps.resize(user_input ? 1 : sweeps.size());
  std::vector<Sweep> narrowed;
  for (const Sweep& sweep : sweeps) {
    Sweep changed = read_sweep(arguments, sweep);
    // The sweep past 2^32 is only affordable in bytes on the GPU.
    if (!sweep.sizes.empty() && sweep.sizes.back() > UINT32_MAX) {
      if (std::ranges::count(changed.types, Type::u8) == 0) {
        continue;
      }
      changed.types = {Type::u8};
    }
    narrowed.push_back(std::move(changed));
  }
  return narrowed;
}

std::string place_of(const Case& point) {
  return fmt::format("{} (block {}, offset {})", describe(point),
                     point.block == 0 ? "automatic" : std::to_string(point.block), point.offset);
}

/// A row for each kernel, with the first thing that went wrong, or else the first reason to skip.
Table summary_of(const Run& run) {
  struct Tally {
    std::map<Status, uint64_t> counts;
    const Measurement* worst = nullptr;
  };
  const auto gravity = [](const Measurement* m) {
    return m == nullptr || m->status == Status::ok ? 0 : m->status == Status::skipped ? 1 : 2;
  };
  // In the catalogue's order, and a user's kernel last.
  std::map<std::pair<size_t, std::string>, Tally> tallies;
  for (const Measurement& point : run.points) {
    const std::string& id = point.point.kernel;
    Tally& tally = tallies[{kernel_rank(id), id}];
    ++tally.counts[point.status];
    tally.worst = gravity(&point) > gravity(tally.worst) ? &point : tally.worst;
  }
  Table table{{"kernel", "ok", "wrong", "skipped", "failed", "note"}, {}};
  for (auto& [kernel, tally] : tallies) {
    std::string note = gravity(tally.worst) == 2 ? place_of(tally.worst->point) : "";
    append(note, ": ", tally.worst == nullptr ? "" : tally.worst->note);
    auto& counts = tally.counts;
    table.rows.push_back({kernel.second, counts[Status::ok], counts[Status::wrong],
                          counts[Status::skipped], counts[Status::failed], note});
  }
  return table;
}

/// All its lengths count as one case.
Row simulator_row(const InspectedPlan& found) {
  const Soundness soundness = found.soundness;
  const auto count = [](bool holds) { return uint64_t{holds}; };
  return {found.plan.user->id + " in the simulator",
          count(soundness == Soundness::sound),
          count(soundness == Soundness::wrong),
          count(soundness == Soundness::unchecked),
          count(soundness == Soundness::faulty || soundness == Soundness::unsafe),
          found.summary};
}

Exit check(const Arguments& arguments) {
  const Format format = read_format(arguments);
  // With no GPU, the simulator's word on a kernel of the user's is still a check.
  const bool user_alone = arguments.has("source") && !arguments.has("kernel");
  const Measured measured =
      measure({.sweeps = sweeps_to_check(arguments), .task = Task::check}, !user_alone, arguments);
  Table summary = summary_of(measured.run);
  std::ranges::transform(measured.inspected, std::back_inserter(summary.rows), simulator_row);
  print(render(summary, format));
  const auto count = [&](Status status) {
    return std::ranges::count(measured.run.points, status, &Measurement::status);
  };
  if (measured.inspected.empty() || count(Status::skipped) != std::ssize(measured.run.points)) {
    say(fmt::format("{} cases right, {} wrong, {} failed, {} skipped, on {}", count(Status::ok),
                    count(Status::wrong), count(Status::failed), count(Status::skipped),
                    hardware_name(measured.run)));
  } else {
    for (const InspectedPlan& found : measured.inspected) {
      say(verdict_line(found.plan.user->id, found.summary));
    }
  }
  return measured.exit;
}

}  // namespace

Command check_command() {
  std::vector<Option> options = case_options();
  for (Option& option : options) {
    option.help = "as for 'run'; check only these";
  }
  std::ranges::copy(source_gpu_options(), std::back_inserter(options));
  std::ranges::copy(python_options(), std::back_inserter(options));
  options.insert(options.end(), {{"quick", "", "fewer lengths, and none past 2^32"},
                                 device_option(),
                                 remote_option(),
                                 remote_program_option(),
                                 launcher_option(),
                                 format_option()});
  return {.name = "check",
          .summary = "Compare every kernel with the exact reference on a GPU",
          .options = options,
          .examples =
              "  warpfold check\n"
              "  warpfold check --quick --kernel tuned,cub --type f32\n"
              "  warpfold check --source mine.cu\n"
              "  warpfold check --kernel shuffle --sizes 0..100:+1 --memory managed",
          .run = check};
}

}  // namespace wf
