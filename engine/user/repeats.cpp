#include "engine/user/repeats.hpp"

#include <cmath>

#include <fmt/core.h>

#include "engine/reference/generator.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/entry.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/trials.hpp"

namespace wf::user {
namespace {

/// Its result on a short input, divided by the right one.
std::optional<double> times_the_sum(const ResolvedKernel& resolved) {
  const auto lengths = fit_sizes(launchable_lengths(resolved.config, resolved.point), {7});
  if (lengths.empty() || lengths[0] > longest_trial) {
    return std::nullopt;
  }
  Case point = resolved.point;
  point.n = lengths[0];
  point.pattern = Pattern::values;
  point.source = "3,1,4";
  try {
    const sim::JobOutcome outcome = sim::run_job(
        sim::make_job(resolved.launchable, point, resolved.ptx, 1), timed_input(point), false);
    const auto result = whole_text_as<double>(to_text(outcome.result));
    const auto sum = whole_text_as<double>(to_text(outcome.expected.value));
    return result && sum ? std::optional(*result / *sum) : std::nullopt;
  } catch (const Skipped&) {
    return std::nullopt;
  }
}

}  // namespace

ResolvedKernel without_repeats(ResolvedKernel resolved, const SourceFile& file,
                               DeviceCompiler& compiler, const std::string& entry,
                               const RequestedCase& requested) {
  if (resolved.point.op != Op::sum || resolved.config.levels ||
      !resolved.why_no_reduction.empty()) {
    return resolved;
  }
  if (compiler.may_guess() && is_float(resolved.point.type) &&
      has_instruction(resolved.ptx, {"div.rn.f", "mul.f32", "mul.f64"})) {
    const double divisor = 1 / times_the_sum(resolved).value_or(1);
    if (divisor > 1.5 && divisor < 1e15 && std::abs(divisor / std::round(divisor) - 1) < 1e-6) {
      throw InputError(
          fmt::format("{} divides the sum by {:.0f}, and Warpfold checks a mean only in a kernel "
                      "for rows or columns",
                      printable(resolved.config.entry), divisor));
    }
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
