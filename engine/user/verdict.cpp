#include "engine/user/verdict.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
#include "engine/core/shape.hpp"
#include "engine/text/text.hpp"
#include "engine/user/matrix.hpp"
#include "engine/user/ptx_text.hpp"
#include "engine/user/recognise.hpp"
#include "engine/user/trials.hpp"

namespace wf::user {
namespace {

struct Restriction {
  Coverage coverage;
  Verdict verdict;
};

bool holds(const Verdict& verdict) {
  return verdict.passes() && verdict.soundness != Soundness::unchecked;
}

bool overruns(const Verdict& verdict, const std::string& array) {
  return std::ranges::any_of(verdict.findings, [&](const Finding& each) {
    return each.text.starts_with(id_of(FaultKind::out_of_bounds)) &&
           each.text.find("but " + array) != std::string::npos;
  });
}

/// A tree that halves the length itself, in one block or in a loop of launches, often needs a power
/// of two. Its launch may also suit only some of those.
std::optional<Restriction> find_powers_of_two(const ResolvedKernel& resolved, const Coverage& all,
                                              const std::vector<uint64_t>& asked) {
  const UserLaunch& config = resolved.config;
  if (config.shape != ShapeKind::whole ||
      (all.longest != config.tile() && !config.levels && !config.in_place)) {
    return std::nullopt;
  }
  Coverage coverage{0, 0, true};
  for (uint64_t n = 1; n <= 1 << 17 && (all.has(n) || coverage.multiple == 0); n *= 2) {
    if (all.has(n) && passes_first_trials(resolved, {n, n})) {
      coverage = {coverage.multiple != 0 ? coverage.multiple : n, n, true};
    } else if (coverage.multiple != 0) {
      break;
    }
  }
  if (coverage.longest < config.block) {
    return std::nullopt;
  }
  coverage.longest = coverage.longest == 1 << 17 ? all.longest : coverage.longest;
  Verdict verdict = run_trials(resolved, coverage, asked);
  return holds(verdict) ? std::optional(Restriction{coverage, std::move(verdict)}) : std::nullopt;
}

/// Kernels in books often take for granted that the length fills their vectors or blocks.
std::optional<Restriction> find_multiples(const ResolvedKernel& resolved, const Coverage& all,
                                          const Verdict& failed,
                                          const std::vector<uint64_t>& asked) {
  const UserLaunch& config = resolved.config;
  if (config.lesson != nullptr || !config.takes_length() || config.padded ||
      failed.failed_lengths.empty()) {
    return std::nullopt;
  }
  std::set<uint64_t> multiples = {config.tile() * config.cluster};
  for (uint64_t power = 1; power <= 32; power *= 2) {
    multiples.insert({all.multiple * power, config.block * power / (config.strides ? 1 : 32)});
  }
  multiples.insert({64, 128, config.block, 2 * config.block});
  if (config.needs_grid) {
    multiples.insert({config.grid, config.grid * config.block, config.grid * config.tile()});
  }
  int attempts = 2;
  for (const uint64_t multiple : multiples) {
    const Coverage coverage{multiple, all.longest, all.powers_of_two};
    if (multiple <= all.multiple || multiple % all.multiple != 0 || !all.has(multiple) ||
        std::ranges::any_of(failed.failed_lengths, [&](uint64_t n) { return coverage.has(n); }) ||
        !passes_first_trials(resolved, coverage)) {
      continue;
    }
    Verdict verdict = run_trials(resolved, coverage, asked);
    if (holds(verdict)) {
      return Restriction{coverage, std::move(verdict)};
    }
    if (--attempts == 0) {
      break;
    }
  }
  return find_powers_of_two(resolved, all, asked);
}

std::optional<Restriction> find_restriction(const ResolvedKernel& resolved, const Coverage& all,
                                            const Verdict& failed,
                                            const std::vector<uint64_t>& asked) {
  const UserLaunch& config = resolved.config;
  // A kernel that reads blockIdx may still be meant for one block, or have shared memory only for
  // the grid of its launch.
  const uint64_t blocks =
      resolved.host_grid > 1
          ? resolved.host_grid
          : config.shared_bytes / accumulator_bytes(resolved.point) / config.tile();
  const bool fills_shared = blocks > 0 && config.lesson == nullptr && overruns(failed, "shared");
  const Coverage own{all.multiple, config.tile() * (fills_shared ? blocks : 1)};
  const bool may_be_limited = (fills_shared || resolved.host_grid == 1 ||
                               (config.first_block_writes && config.lesson == nullptr)) &&
                              config.shape == ShapeKind::whole && !config.strides &&
                              !config.levels && !failed.failed_lengths.empty() &&
                              all.has(own.longest) && all.longest != own.longest;
  if (may_be_limited && std::ranges::min(failed.failed_lengths) > own.longest) {
    if (Verdict verdict = run_trials(resolved, own, asked); holds(verdict)) {
      return Restriction{own, std::move(verdict)};
    }
  }
  const auto found = find_multiples(resolved, all, failed, asked);
  return found || !may_be_limited ? found : find_multiples(resolved, own, failed, asked);
}

/// For a kernel that is wrong or unsafe: where the options may be at fault rather than the code.
std::string advice_on_options(const ResolvedKernel& resolved, const Verdict& verdict) {
  if (const auto op = verdict.ran_through ? other_operation(resolved) : std::nullopt) {
    return fmt::format("it seems to find the {0}; if so, choose --op {0}", id_of(*op));
  }
  const std::string on_output = overruns(verdict, "result") || overruns(verdict, "partials")
                                    ? advice_on_output(resolved.config)
                                    : "";
  if (!resolved.why_no_reduction.empty()) {
    return "it may not be a reduction: " + resolved.why_no_reduction + on_output;
  }
  if (overruns(verdict, "shared")) {
    return "if it is written for another launch, see --block and --shared-bytes";
  }
  if (const auto index = resolved.config.result_index) {
    return fmt::format("out[{}] is read as {}, so this says nothing of a member of another type",
                       *index, accumulator_type_name(resolved.point));
  }
  if (!on_output.empty()) {
    return "its output has room only for its results" + on_output;
  }
  if (verdict.ran_through && gives_an_element(resolved)) {
    return "its result is one of its elements; if it is meant for the minimum or maximum, see --op";
  }
  if (resolved.config.lesson == nullptr && !resolved.point.is_whole() && !resolved.config.exact) {
    return fmt::format("it is checked on {}; --axis 0 reduces the columns, and --axis 1 the rows",
                       id_of(resolved.config.shape));
  }
  if (resolved.config.second && resolved.config.strides && !resolved.config.last().relaunches) {
    return "if the second kernel relies on the size of the first one's grid, see --grid";
  }
  if (resolved.config.strides && resolved.config.grid == 0 && resolved.config.lesson == nullptr &&
      !reads_grid_size(resolved.ptx)) {
    return "its loop does not step by gridDim.x; if it is meant for one block, choose --grid 1";
  }
  if (resolved.config.block_x == 0 && has_instruction(resolved.ptx, {"%tid.y"})) {
    return "if its blocks have two dimensions, see --block-x";
  }
  for (const Parameter& each : resolved.config.signature.parameters) {
    if (each.role == Role::value && each.value != 0 && !resolved.config.levels) {
      return fmt::format("if it is a plain reduction only for another {0}, see --arg {0}=VALUE",
                         printable(each.name));
    }
  }
  return resolved.config.is_padded() && has_instruction(resolved.ptx, {"%nctaid"})
             ? "if its length is a constant, make that a third parameter"
             : "";
}

/// Such as "right for multiples of 256 but for rounding".
std::string right_where(const ResolvedKernel& resolved, const Coverage& coverage) {
  if (resolved.config.exact) {
    return "right for " + describe_shape(resolved.point);
  }
  std::string text = "right";
  append(text, " ", describe(coverage));
  if (coverage != Coverage() && resolved.config.shape != ShapeKind::whole) {
    text += resolved.config.shape == ShapeKind::rows ? " per row" : " per column";
  }
  if (resolved.config.needs_grid) {
    text += fmt::format(" in a grid of {}", resolved.config.grid);
  }
  append(text, " ", resolved.config.is_square ? "on square matrices" : "");
  append(text, " ", resolved.config.is_padded() ? "if padded" : "");
  append(text, " ", resolved.launchable.digits != 0 ? "apart from rounding" : "");
  return text;
}

}  // namespace

void give_verdict(const ResolvedKernel& resolved, const std::vector<uint64_t>& asked,
                  Inspection& inspection) {
  inspection.coverage = launchable_lengths(resolved.config, resolved.point);
  Verdict verdict = run_trials(resolved, inspection.coverage, asked);
  inspection.soundness = inspection.covered = verdict.soundness;
  inspection.summary = verdict.summary;
  inspection.counts = verdict.counts;
  std::vector<Finding>& findings = inspection.findings;
  findings.insert(findings.end(), verdict.findings.begin(), verdict.findings.end());
  const auto note = [&](const std::string& text) {
    if (!text.empty()) {
      findings.push_back({Severity::note, 0, text});
    }
  };
  if (resolved.launchable.digits != 0) {
    note(fmt::format(
        "it adds in 16-bit floats, so its result differs from the exact sum by rounding. It is "
        "checked on inputs whose sums fit in {} bits",
        resolved.launchable.digits));
  }
  if (verdict.soundness == Soundness::sound) {
    inspection.summary = fmt::format("{}, with no fault, in the simulator {}",
                                     right_where(resolved, inspection.coverage), verdict.summary);
  } else if (const auto found = find_restriction(resolved, inspection.coverage, verdict, asked)) {
    inspection.coverage = found->coverage;
    inspection.covered = found->verdict.soundness;
    inspection.counts = found->verdict.counts;
    inspection.summary = fmt::format(
        "{}{} {}; otherwise {}", right_where(resolved, found->coverage),
        inspection.covered == Soundness::sound ? ", in the simulator" : ", though with a",
        found->verdict.summary, verdict.summary);
    for (const Finding& each : found->verdict.findings) {
      if (std::ranges::count(findings, each.line, &Finding::line) == 0) {
        findings.push_back(each);
      }
    }
    note(resolved.point.is_whole() && !found->coverage.powers_of_two &&
                 found->coverage.multiple > 1 && !resolved.config.levels
             ? "for other lengths, add a bounds check, or use --pad to pad "
               "the input with the identity"
             : "");
    note(overruns(verdict, "shared") && found->coverage.longest != 0
             ? "for longer inputs, see --shared-bytes"
             : "");
  } else if (rank_of(verdict.soundness) >= rank_of(Soundness::wrong)) {
    note(advice_on_options(resolved, verdict));
  }
}

}  // namespace wf::user
