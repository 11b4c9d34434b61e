// `trace`: cases in the simulator.
#include <algorithm>

#include "app/cli/case_options.hpp"
#include "app/cli/console.hpp"
#include "engine/compiler/compiler.hpp"
#include "engine/formats/files.hpp"
#include "engine/formats/trace_table.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/text.hpp"
#include "engine/model/units.hpp"
#include "engine/simulator/trace_case.hpp"

namespace wf {
namespace {

constexpr uint64_t default_size = 1024;

std::optional<OwnKernel> read_own_kernel(const Arguments& arguments) {
  const auto path = arguments.text("source");
  if (!path) {
    for (const std::string name : {"entry", "items-per-thread", "grid", "output"}) {
      if (arguments.has(name)) {
        throw InputError("--" + name + " describes a kernel of your own, so it needs --source");
      }
    }
    return std::nullopt;
  }
  if (arguments.has("kernel")) {
    throw InputError("--kernel and --source each give the kernel; choose one");
  }
  OwnKernel kernel{.file_name = path->substr(path->rfind('/') + 1),
                   .source = read_text_file(*path),
                   .entry = arguments.text("entry").value_or("")};
  arguments.read("items-per-thread", kernel.items_per_thread, parse_count);
  arguments.read("grid", kernel.grid, parse_count);
  arguments.read("output", kernel.output, parse_id<Output>);
  return kernel;
}

std::vector<Case> read_cases(const Arguments& arguments, const std::optional<OwnKernel>& own) {
  Sweep defaults;
  defaults.sizes = {default_size};
  Sweep sweep = read_sweep(arguments, defaults);
  if (sweep.kernels.empty()) {
    // A user's kernel borrows this one's settings: it has a block size and nothing else.
    sweep.kernels = {sweep.ops == std::vector{Op::histogram} ? "histogram-shared"
                                                             : "sequential-shared"};
  }
  if (const auto type = own && sweep.types.empty() ? input_type_of(*own) : std::nullopt) {
    sweep.types = {*type};
  }
  return expand({&sweep, 1});
}

Exit exit_for(const Trace& trace) {
  if (!trace.faults.empty()) {
    return Exit::fault;
  }
  if (!trace.unsupported.empty()) {
    return Exit::bad_input;
  }
  return trace.correct ? Exit::fine : Exit::fault;
}

Exit trace_all(const Arguments& arguments) {
  const Format format = read_format(arguments);
  const TraceOptions options{.steps = arguments.has("steps"),
                             .debug_ptx = arguments.has("debug-ptx")};
  if (options.steps ? format != Format::json : options.debug_ptx) {
    throw InputError(options.steps ? "--steps needs --format json" : "--debug-ptx needs --steps");
  }
  const std::optional<OwnKernel> own = read_own_kernel(arguments);
  const std::vector<Case> cases = read_cases(arguments, own);
  for (const Case& point : cases) {
    require_traceable_size(point, options);
  }
  std::vector<Trace> traces;
  Exit exit = Exit::fine;
  for (const Case& point : cases) {
    traces.push_back(own ? trace_own_kernel(*own, point, options) : trace_case(point, options));
    const Exit verdict = exit_for(traces.back());
    exit = exit == Exit::fault || verdict == Exit::fine ? exit : verdict;
    if (format != Format::table && verdict != Exit::fine) {
      std::ranges::for_each(split(trim(trace_verdict(traces.back())), '\n'), say);
    }
  }
  print(render_traces(traces, format));
  return exit;
}

Exit trace(const Arguments& arguments) {
  try {
    return trace_all(arguments);
  } catch (const CompileError& error) {
    // The log's lines keep their indentation, under which a caret points at the mistake.
    std::string_view log = error.what();
    for (size_t end = 0; end != std::string_view::npos; log.remove_prefix(end + 1)) {
      end = log.find('\n');
      say(log.substr(0, end));
    }
    return Exit::bad_input;
  }
}

}  // namespace

Command trace_command() {
  std::vector<Option> options = case_options();
  // The simulator has one kind of memory and no cache.
  std::erase_if(options, [](const Option& option) {
    return option.name == "memory" || option.name == "cache";
  });
  options.insert(
      options.end(),
      {{"source", "FILE", "a kernel of your own, with the parameters (in, out) or (in, out, n)"},
       {"entry", "NAME", "which kernel of that file, such as 'reduce<float, 256>'"},
       {"items-per-thread", "COUNT", "how many elements each of its threads takes (default 1)"},
       {"grid", "BLOCKS", "its number of blocks, if it has a grid-stride loop"},
       {"output", "KIND",
        "partials (default): it writes out[blockIdx.x]; atomic: it adds into out[0]"},
       {"steps", "", "also record every step, as the Step view shows them"},
       {"debug-ptx", "",
        "record the steps from unoptimised PTX, which keeps all source lines apart"},
       format_option()});
  return {.name = "trace",
          .summary = "Run a kernel in the simulator, with no GPU: counts for each line, and faults",
          .options = options,
          .examples =
              "  warpfold trace                     (sequential-shared on 1024 elements)\n"
              "  warpfold trace --kernel strided-shared,sequential-shared --type i32 --sizes 256\n"
              "  warpfold trace --kernel shuffle --op argmin --values 4,2,9 --format json\n"
              "  warpfold trace --source mine.cu --entry 'reduce<float>' --items-per-thread 2",
          .run = trace};
}

}  // namespace wf
