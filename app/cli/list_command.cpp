// `list` and `devices`: what there is to choose from.
#include <algorithm>

#include <fmt/core.h>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/measuring.hpp"
#include "app/cli/remote_options.hpp"
#include "app/command/console.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/measure/engine.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"
#include "kernels/library/library.hpp"

namespace wf {
namespace {

template <class Enum, class Wanted>
std::string ids_where(Wanted wanted) {
  return join(every<Enum>(), " ", [&](Enum value) { return wanted(value) ? id_of(value) : ""; });
}

Table kernel_table() {
  // What this build lacks is told, but not whether a GPU is present: that is for `devices`.
  EngineInfo build;
  build.platform.cub = cub_version();
  build.gpus.resize(1);
  Table table{{"id", "step", "title", "family", "runs_on", "ops", "types", "builds_on", "note"},
              {}};
  for (const KernelInfo& kernel : catalogue()) {
    const auto has_op = [&](Op op) {
      return std::ranges::any_of(every<Type>(),
                                 [&](Type t) { return op != Op::user && supports(kernel, op, t); });
    };
    const auto has_type = [&](Type type) {
      return std::ranges::any_of(built_in_ops(), [&](Op op) { return supports(kernel, op, type); });
    };
    table.rows.push_back({std::string(kernel.id),
                          kernel.step > 0 ? Value(int64_t{kernel.step}) : Value(),
                          std::string(kernel.title), std::string(id_of(kernel.family)),
                          kernel.on_gpu()                ? "gpu"
                          : kernel.reads(Memory::device) ? "cpu gpu"
                                                         : "cpu",
                          ids_where<Op>(has_op), ids_where<Type>(has_type),
                          std::string(kernel.builds_on), why_unavailable(kernel, build)});
  }
  return table;
}

Table preset_table() {
  Table table{{"id", "title", "points", "recorded"}, {}};
  for (const Preset& preset : presets()) {
    table.rows.push_back({preset.id, preset.title, expand(preset.sweeps).size(),
                          join(recordings(), " ", [&](const RecordedRun& recording) {
                            return recording.preset == preset.id ? recording.name() : "";
                          })});
  }
  return table;
}

Exit list(const Arguments& arguments) {
  print(render(arguments.has("presets") ? preset_table() : kernel_table(), read_format(arguments)));
  return Exit::fine;
}

Exit devices(const Arguments& arguments) {
  const Format format = read_format(arguments);
  const bool remote = arguments.has("remote") || arguments.has("remote-program");
  const auto answer = remote ? greet_engine(arguments) : probe_engine();
  if (!answer) {
    return Exit::interrupted;
  }
  const EngineInfo& engine = *answer;
  const auto bytes = [&](uint64_t count) {
    return format == Format::table ? Value(format_bytes(count)) : Value(count);
  };
  Table table{{"device", "name", "compute_capability", "multiprocessors", "memory_bytes",
               "l2_bytes", "pin_rate_gb_s", "watchdog"},
              {}};
  for (const GpuInfo& gpu : engine.gpus) {
    table.rows.push_back(
        {table.rows.size(), gpu.name,
         fmt::format("{}.{}", gpu.compute_capability / 10, gpu.compute_capability % 10),
         gpu.multiprocessors, bytes(gpu.memory_bytes), bytes(gpu.l2_bytes),
         gpu.peak_gb_s > 0 ? Value(gpu.peak_gb_s) : Value(), gpu.has_watchdog ? "yes" : "no"});
  }
  if (format != Format::table) {
    print(render(table, format));
    if (engine.gpus.empty()) {
      say(engine.no_gpu);
    }
    return Exit::fine;
  }
  print(engine.gpus.empty()
            ? printable(engine.no_gpu) + "; the CPU kernels and the recorded runs still work\n"
            : render(table, format));
  print(fmt::format("\n{}, {} threads\n{}\n", printable(engine.platform.cpu),
                    engine.platform.cpu_threads, printable(describe_versions(engine.platform))));
  print(engine.no_managed.empty() ? "" : printable(engine.no_managed) + '\n');
  return Exit::fine;
}

}  // namespace

Command list_command() {
  return {
      .name = "list",
      .summary = "List the kernels with what they support, or the experiments",
      .options = {{"presets", "", "list the experiments and their recorded runs"}, format_option()},
      .examples = "  warpfold list\n  warpfold list --presets\n  warpfold list --format csv",
      .run = list};
}

Command devices_command() {
  return {.name = "devices",
          .summary = "List the GPUs with their limits",
          .options = {remote_option(), remote_program_option(), launcher_option(), format_option()},
          .examples = "  warpfold devices\n  warpfold devices --remote me@server --format json",
          .run = devices};
}

}  // namespace wf
