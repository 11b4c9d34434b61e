#include "engine/user/repeats.hpp"

#include <fmt/core.h>

#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/recognise.hpp"
#include "engine/user/trials.hpp"

namespace wf::user {

ResolvedKernel without_repeats(ResolvedKernel resolved, const SourceFile& file,
                               DeviceCompiler& compiler, const std::string& entry,
                               const RequestedCase& requested) {
  if (resolved.point.op != Op::sum || resolved.config.levels ||
      !resolved.why_no_reduction.empty()) {
    return resolved;
  }
  for (const Parameter& each : resolved.config.signature.parameters) {
    if (each.role != Role::value || each.is_float || each.value < 2 || each.name.empty() ||
        given_argument(file.kernel(), each.name) ||
        times_the_sum(resolved) != static_cast<double>(each.value)) {
      continue;
    }
    UserKernel kernel = file.kernel();
    kernel.arguments.push_back(each.name + "=1");
    ResolvedKernel once = resolve_entry(SourceFile(kernel), compiler, entry, requested);
    if (times_the_sum(once) != 1.0) {
      continue;
    }
    const std::string found =
        fmt::format("with {0}={1}, the result of {2} is {1} times the sum", printable(each.name),
                    each.value, printable(resolved.config.entry));
    const Verdict verdict = run_first_trials(once, launchable_lengths(once.config, once.point));
    if (rank_of(verdict.soundness) < rank_of(Soundness::faulty)) {
      throw InputError(fmt::format("{}; if that is intended, check it with --arg {}=1", found,
                                   printable(each.name)));
    }
    once.launched += fmt::format(" It is checked with {}=1: {}.", printable(each.name), found);
    return once;
  }
  return resolved;
}

}  // namespace wf::user
