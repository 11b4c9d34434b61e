// `tune`: the fastest variant of a user's kernel.
#include <algorithm>

#include <fmt/core.h>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/measuring.hpp"
#include "app/cli/remote_options.hpp"
#include "app/cli/source_options.hpp"
#include "app/cli/tune_ranking.hpp"
#include "app/cli/variants.hpp"
#include "app/command/console.hpp"
#include "engine/core/axes.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

constexpr uint64_t tuned_size = 1 << 26;

Sweep read_tuned_sweep(const Arguments& arguments) {
  Sweep sweep = read_sweep(arguments, {.kernels = {"cub"}, .sizes = {tuned_size}});
  for (const Axis& axis : built_in_axes()) {
    const bool may_vary = axis == kernel_axis() || axis == size_axis() || axis.id == "block";
    if (!may_vary && axis.field.get_list(sweep).size() > 1) {
      throw InputError(fmt::format("tune takes one value for --{}", axis.id));
    }
  }
  return sweep;
}

Measurement as_checked(const Variant& variant, const Case& point) {
  const Inspection& found = variant.inspection;
  const Soundness soundness =
      found.soundness == Soundness::refused ? found.soundness : soundness_at(found, point);
  if (soundness == Soundness::sound || soundness == Soundness::unchecked) {
    return {.point = point, .note = found.soundness == Soundness::sound ? "" : found.summary};
  }
  return unmeasured(point, soundness == Soundness::refused ? Status::skipped : Status::wrong,
                    found.summary);
}

std::map<InputSpec, VariantGroup> groups_of(const std::vector<Variant>& variants,
                                            const Sweep& given) {
  // A variant that does not compile has no case of its own.
  const Variant& usable = *std::ranges::find_if(variants, [](const Variant& each) {
    return each.inspection.soundness != Soundness::refused;
  });
  std::map<InputSpec, VariantGroup> groups;
  for (const Variant& variant : variants) {
    const Variant& known = variant.inspection.soundness == Soundness::refused ? usable : variant;
    Sweep sweep = given;
    fill_in(sweep, known.requested, known.inspection.point);
    sweep.blocks = {variant.requested.block.value_or(known.inspection.point.block)};
    for (const Case& point : expand({&sweep, 1}, Unsupported::keep, variant.kernel.id)) {
      VariantGroup& group = groups[point.input()];
      if (point.kernel == variant.kernel.id) {
        group.variants.push_back(as_checked(variant, point));
      } else if (std::ranges::count(group.baselines, point) == 0) {
        group.baselines.push_back(point);
      }
    }
  }
  return groups;
}

Exit tune(const Arguments& arguments) {
  if (!arguments.has("source")) {
    throw InputError("tune needs a kernel of your own, as in --source mine.cu");
  }
  const Format format = read_format(arguments);
  if (const auto path = arguments.text("o")) {
    require_savable(*path);
  }
  Job job;
  arguments.read("device", job.device, parse_count);
  arguments.read("launch-limit", job.launch_limit_s, parse_seconds);
  const Sweep sweep = read_tuned_sweep(arguments);
  std::vector<Variant> variants = read_variants(arguments, sweep);

  const StopFlag& stop = stop_on_signals();
  const auto client = client_for(arguments, say);
  const auto engine = client->connect(stop);
  if (engine) {
    require_device(job.device, *engine);
  }
  if (!engine || !inspect_variants(*client, job.device, variants, stop)) {
    return Exit::interrupted;
  }
  for (const Variant& variant : variants) {
    if (find_user_kernel(job.user_kernels, variant.kernel.id) == nullptr) {
      job.user_kernels.push_back(variant.kernel);
      job.user_kernels.back()
          .warning.clear();  // it is of one block size, and each point has its own
    }
  }
  std::map<InputSpec, VariantGroup> groups = groups_of(variants, sweep);
  if (engine->gpus.empty()) {
    say(engine->no_gpu + "; the variants are ranked by their estimated time on an H100" +
        (arguments.has("o") ? ", and no run is saved" : ""));
    return rank_by_estimate(groups, job.user_kernels, format, stop);
  }
  Run run = begin_run(*engine, job.device, {sweep}, {});
  run.user_kernels = job.user_kernels;
  return rank_by_measuring(groups, std::move(run), *client, std::move(job), arguments, stop);
}

}  // namespace

Command tune_command() {
  std::vector<Option> options = source_options();
  options.insert(
      options.begin() + 1,
      {"param", "NAME=VALUES",
       "a macro, constant or template parameter, and the values to try: ITEMS=1,2,4,8", true});
  std::ranges::copy(case_options(), std::back_inserter(options));
  for (Option& option : options) {
    option.help = option.name == "grid"     ? "the numbers of blocks to try for a grid-stride loop"
                  : option.name == "block"  ? "the block sizes to try"
                  : option.name == "kernel" ? "kernels to measure beside the best (default cub)"
                  : option.name == "sizes"  ? "the sizes to tune for, each by itself (default 2^26)"
                                            : option.help;
  }
  options.insert(options.end(), {launch_limit_option(),
                                 device_option(),
                                 remote_option(),
                                 remote_program_option(),
                                 launcher_option(),
                                 {"o", "FILE", "also save the run, for the window or for plot"},
                                 format_option()});
  return {.name = "tune",
          .summary = "Check every variant of your kernel, and find the fastest",
          .options = options,
          .examples =
              "  warpfold tune --source mine.cu --param ITEMS=1,2,4,8 --block 128,256,512\n"
              "  warpfold tune --source mine.cu --block 64..1024 --grid 132..2112 -o tuned.json",
          .run = tune};
}

}  // namespace wf
