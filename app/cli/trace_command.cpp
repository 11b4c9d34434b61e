// `trace`: cases in the simulator.
#include <algorithm>

#include "app/cli/case_options.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/local_cases.hpp"
#include "app/cli/source_options.hpp"
#include "app/cli/trace_picture.hpp"
#include "app/command/console.hpp"
#include "engine/formats/trace_table.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/choose.hpp"

namespace wf {
namespace {

constexpr uint64_t default_size = 1024;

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
  const bool draws = arguments.has("o");
  const TraceOptions options{.steps = arguments.has("steps") || draws,
                             .debug_ptx = arguments.has("debug-ptx")};
  if (arguments.has("steps") && format != Format::json) {
    throw InputError("--steps needs --format json");
  }
  if (options.debug_ptx && !options.steps) {
    throw InputError("--debug-ptx needs --steps or -o");
  }
  std::optional<UserKernel> user = read_user_kernel(arguments);
  if (user && format == Format::table) {
    say("compiling " + user->file_name);
  }
  const std::vector<Case> cases = read_local_cases(arguments, user, {default_size});
  if (draws && cases.size() > 2) {
    throw InputError("-o draws one case, or two side by side, and these settings make " +
                     std::to_string(cases.size()));
  }
  for (const Case& point : cases) {
    require_traceable_size(point, options);
  }
  std::vector<Trace> traces;
  Exit exit = Exit::fine;
  for (const Case& point : cases) {
    traces.push_back(user ? user::trace_user_kernel(*user, point, options)
                          : trace_case(point, options));
    const Exit verdict = exit_for(traces.back());
    exit = exit == Exit::fault || verdict == Exit::fine ? exit : verdict;
    if (format != Format::table && verdict != Exit::fine) {
      std::ranges::for_each(split(trim(trace_verdict(traces.back())), '\n'), say);
    }
  }
  if (draws) {
    draw_traces(traces, arguments);
  }
  print(render_traces(traces, format));
  return exit;
}

Exit trace(const Arguments& arguments) {
  return trace_all(arguments.has("o") ? with_picture_defaults(arguments) : arguments);
}

}  // namespace

Command trace_command() {
  std::vector<Option> options = case_options();
  // The simulator has one kind of memory and no cache.
  std::erase_if(options, [](const Option& option) {
    return option.name == "memory" || option.name == "cache";
  });
  std::ranges::copy(source_options(), std::back_inserter(options));
  options.insert(options.end(),
                 {{"steps", "", "also record every step, as the Trace tab shows them"},
                  {"debug-ptx", "",
                   "record the steps from unoptimised PTX, which keeps all source lines apart"},
                  format_option()});
  std::ranges::copy(trace_picture_options(), std::back_inserter(options));
  return {.name = "trace",
          .summary = "Run a kernel in the simulator, with no GPU: counts for each line, and faults",
          .options = options,
          .examples =
              "  warpfold trace                     (sequential-shared on 1024 elements)\n"
              "  warpfold trace --kernel strided-shared,sequential-shared --type i32 --sizes 256\n"
              "  warpfold trace --kernel shuffle --op argmin --values 4,2,9 --format json\n"
              "  warpfold trace --kernel strided-shared -o tree.gif\n"
              "  warpfold trace --kernel row-thread,row-warp --shape 64x100\n"
              "  warpfold trace --source mine.cu --entry 'reduce<float>' --items-per-thread 2",
          .run = with_compiler_log(trace)};
}

}  // namespace wf
