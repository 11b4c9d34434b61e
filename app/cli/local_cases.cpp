#include "app/cli/local_cases.hpp"

#include <algorithm>

#include "app/cli/case_options.hpp"
#include "app/cli/source_options.hpp"
#include "app/command/console.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/choose.hpp"

namespace wf {

std::vector<Case> read_local_cases(const Arguments& arguments, std::optional<UserKernel>& user,
                                   const std::vector<uint64_t>& default_sizes) {
  Sweep defaults;
  defaults.sizes = default_sizes;
  Sweep sweep = read_sweep(arguments, defaults);
  if (user && !sweep.kernels.empty()) {
    throw InputError("--kernel and --source each give the kernel; choose one");
  }
  if (user) {
    const AskedFor asked = asked_for(arguments);
    const RequestedCase requested = requested_cases(sweep, asked).front();
    const user::Choice choice = user::choose_with_headers(*user, requested);
    const user::ResolvedKernel& found = choice.resolved;
    if (!choice.entries.empty()) {
      say("the file has several kernels, and this is the first; choose with --entry: " +
          join(choice.entries, ", ", printable));
    }
    fill_in(sweep, requested, found.point);
    if (!asked.sizes) {
      fit_sweep(sweep, found.point, user::launchable_lengths(found.config, found.point));
    }
    return expand({&sweep, 1}, Unsupported::keep, user->id);
  }
  if (sweep.sizes.empty() && !needs_source(sweep.patterns.front())) {
    sweep.sizes = defaults.sizes;
  }
  if (sweep.kernels.empty()) {
    const InputSpec input = first_input(sweep, sweep.ops.front(), Type::u8);
    const auto ids = {"sequential-shared", "histogram-shared", "row-warp", "column-thread",
                      "segment-warp"};
    const auto* found = std::ranges::find_if(
        ids, [&](const char* id) { return supports(kernel_named(id), input); });
    sweep.kernels = {found == ids.end() ? *ids.begin() : *found};
  }
  return expand({&sweep, 1});
}

std::function<Exit(const Arguments&)> with_compiler_log(Exit (*command)(const Arguments&)) {
  return [command](const Arguments& arguments) {
    try {
      return command(arguments);
    } catch (const CompileError& error) {
      say_lines(error.what());
      return Exit::bad_input;
    }
  };
}

}  // namespace wf
