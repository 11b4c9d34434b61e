#include "engine/user/inspect.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

#include <fmt/core.h>

#include "engine/system/threads.hpp"
#include "engine/text/text.hpp"
#include "engine/user/adapt_source.hpp"
#include "engine/user/choose.hpp"
#include "engine/user/compiler_log.hpp"
#include "engine/user/matrix.hpp"
#include "engine/user/open_arguments.hpp"
#include "engine/user/parameters.hpp"
#include "engine/user/trials.hpp"
#include "engine/user/verdict.hpp"

namespace wf::user {
namespace {

void refuse(Inspection& inspection, const std::string& reason) {
  inspection.soundness = inspection.covered = Soundness::refused;
  inspection.summary = reason;
  inspection.findings = {{Severity::error, 0, reason}};
}

void refuse_by_log(Inspection& inspection, const UserKernel& kernel) {
  inspection.findings = read_log(inspection.log, kernel, inspection.missing_headers);
  const auto error = std::ranges::find(inspection.findings, Severity::error, &Finding::severity);
  if (error == inspection.findings.end()) {  // NVRTC is missing, or the log is of another kind
    inspection.summary = join(split(inspection.log, '\n'), " ", printable);
    if (inspection.log.starts_with("the compiler crashed") && !inspection.missing_headers.empty()) {
      inspection.summary += ", perhaps because " + on_missing(inspection.missing_headers);
    }
    inspection.findings.push_back({Severity::error, 0, inspection.summary});
  } else {
    inspection.summary = "it does not compile: " + error->text;
    // The compiler's own advice, such as which package has CUDA's headers, comes before its log.
    if (const std::string_view first = split(inspection.log, '\n').front();
        first.find(": error") == std::string_view::npos &&
        first.find("): ") == std::string_view::npos) {
      inspection.findings.push_back({Severity::note, 0, printable(first)});
    }
  }
}

/// Tests a kernel whose constant length is too long to simulate, by setting the constant to a
/// smaller value with the same remainder modulo 2^16.
void judge_with_shorter_constant(const SourceFile& file, const Choice& choice,
                                 Inspection& inspection) {
  constexpr uint64_t period = 1 << 16;
  const ResolvedKernel& resolved = choice.resolved;
  const uint64_t length = resolved.config.fixed_length;
  const uint64_t shorter = period + length % period;
  const std::string& name = resolved.length_constant;
  const UserKernel kernel = file.constants().all().contains(name)
                                ? file.with_constant(name, std::to_string(shorter))
                                : with_parameter(file.kernel(), name, std::to_string(shorter));
  DeviceCompiler compiler(kernel);
  give_verdict(resolve_with_guesses(SourceFile(kernel), compiler, choice.entry,
                                    requested_case(resolved.point)),
               {}, inspection);
  inspection.coverage = {length, length};
  if (const size_t at = inspection.summary.find(std::to_string(shorter));
      inspection.soundness == Soundness::sound && at != std::string::npos) {
    inspection.summary.replace(at, std::to_string(shorter).size(), std::to_string(length));
  }
  inspection.summary += fmt::format(", with {} set to {}", printable(name), shorter);
  for (Finding& finding : inspection.findings) {
    finding.n = 0;  // `trace` would take the real length
  }
}

bool may_need_other_block(const ResolvedKernel& resolved, const Inspection& inspection) {
  const bool is_faulty_matrix = !resolved.point.is_whole() &&
                                inspection.covered == Soundness::faulty &&
                                inspection.soundness == Soundness::wrong;
  return resolved.block_is_guessed && resolved.config.lesson == nullptr && !resolved.config.exact &&
         (rank_of(inspection.covered) >= rank_of(Soundness::wrong) || is_faulty_matrix ||
          inspection.summary.starts_with(id_of(FaultKind::uninitialized)));
}

/// A kernel may fail only because its block size was guessed. This names a size at which it
/// passes, but does not adopt it: that could hide a bug.
void suggest_block(const SourceFile& file, DeviceCompiler& compiler, const Choice& choice,
                   Inspection& inspection) {
  RequestedCase requested = requested_case(choice.resolved.point);
  for (const uint64_t block : {1024, 512, 256, 128, 64, 32, 1}) {
    if (block == choice.resolved.config.block) {
      continue;
    }
    requested.block = block;
    try {
      const ResolvedKernel other = resolve_with_guesses(file, compiler, choice.entry, requested);
      const Coverage lengths = launchable_lengths(other.config, other.point);
      if (passes_first_trials(other, lengths) &&
          rank_of(run_trials(other, lengths, {}).soundness) < rank_of(Soundness::wrong)) {
        inspection.findings.push_back(
            {Severity::note, 0,
             fmt::format("the block size was guessed. The result is right with --block {}",
                         block)});
        return;
      }
    } catch (const std::runtime_error&) {
      continue;  // it does not compile or launch with that size
    }
  }
}

/// The kernel with the grid that was given, or else with that of its file's launch. Without a
/// grid-stride loop, with the elements per thread of that launch. Empty if there is nothing to try.
std::optional<UserKernel> with_own_launch(const UserKernel& kernel,
                                          const ResolvedKernel& resolved) {
  const UserLaunch& config = resolved.config;
  UserKernel own = kernel;
  if (config.strides) {
    own.grid = kernel.grid != 0 ? kernel.grid : resolved.host_grid;
    if (config.lesson != nullptr || config.grid != kernel.grid || own.grid == 0 ||
        config.shape != ShapeKind::whole || 3 * own.grid * config.tile() > longest_trial) {
      return std::nullopt;
    }
  } else {
    own.items_per_thread = resolved.host_items;
    if (config.unit != 1 || config.second || kernel.items_per_thread != 0 ||
        own.items_per_thread == 0 || own.items_per_thread >= config.items) {
      return std::nullopt;
    }
  }
  return own;
}

/// A kernel that fails may be right in its own launch. If so, that launch and its verdict take the
/// place of these. `before` has no verdict yet.
void try_own_launch(const UserKernel& kernel, DeviceCompiler& compiler, Choice& choice,
                    const RequestedCase& requested, Inspection before, Inspection& inspection) {
  const auto own = with_own_launch(kernel, choice.resolved);
  if (!own) {
    return;
  }
  ResolvedKernel resolved = resolve_with_guesses(SourceFile(*own), compiler, choice.entry,
                                                 requested_case(choice.resolved.point));
  resolved.config.needs_grid = choice.resolved.config.strides;
  give_verdict(resolved, requested.sizes, before);
  if (rank_of(before.covered) >= rank_of(Soundness::wrong)) {
    return;
  }
  if (resolved.config.needs_grid) {
    // A large grid is slow to simulate, and a trial that it left out may be the one that failed.
    if (!run_trials_at(resolved, fit_sizes(before.coverage, {1}), true).passes()) {
      return;
    }
    before.findings.push_back(
        {Severity::note, 0,
         fmt::format("it relies on the {} blocks of {}, and fails in other grids", own->grid,
                     kernel.grid != 0 ? "--grid" : "its file's launch")});
  }
  before.launched = resolved.launched;
  inspection = std::move(before);
  choice.resolved = std::move(resolved);
}

Inspected inspect_anew(const UserKernel& written, const RequestedCase& requested) {
  AdaptedSource adapted;
  try {
    adapted = adapt_source(written, true);
  } catch (const InputError& error) {
    Inspected refused;
    refuse(refused.inspection, error.what());
    return refused;
  }
  const UserKernel& kernel = adapted.kernel;
  Inspected result;
  Inspection& inspection = result.inspection;
  DeviceCompiler compiler(kernel);
  try {
    const SourceFile file(kernel);
    Choice choice = choose_kernel(file, compiler, requested);
    ResolvedKernel& resolved = choice.resolved;
    inspection.launched = resolved.launched;
    inspection.entries = choice.entries;
    if (kernel.architecture != CompileRequest().compute_capability) {
      inspection.architecture = kernel.architecture;
    }
    inspection.log = resolved.ptx.log;
    inspection.findings = read_log(inspection.log, kernel, {});
    for (const std::string& note : choice.notes) {
      inspection.findings.push_back({Severity::note, 0, note});
    }
    if (resolved.config.fixed_length > longest_trial && !resolved.length_constant.empty()) {
      judge_with_shorter_constant(file, choice, inspection);
    } else {
      const Inspection before = inspection;
      give_verdict(resolved, requested.sizes, inspection);
      if (rank_of(inspection.covered) >= rank_of(Soundness::wrong)) {
        try_own_launch(kernel, compiler, choice, requested, before, inspection);
      }
    }
    if (may_need_other_block(resolved, inspection)) {
      want_launch(Entry(file, choice.entry), compiler);
      suggest_block(file, compiler, choice, inspection);
    }
    append(inspection.launched, " ", adapted.note_on(choice.entry));
    const auto shares = fit_sizes(inspection.coverage, {resolved.config.tile()});
    inspection.point = resolved.config.exact ? resolved.point
                                             : with_length(resolved.point, resolved.config.shape,
                                                           shares.empty() ? 0 : shares.front(),
                                                           resolved.point.outputs());
    result.config = resolved.config;
    inspection.ptx = std::move(resolved.ptx.code);
    result.launchable = std::move(resolved.launchable);
  } catch (const CompileError& error) {
    inspection.log = error.what();
    inspection.missing_headers = compiler.missing_headers();
    refuse_by_log(inspection, kernel);
    if (kernel.arguments != written.arguments) {
      inspection.findings.push_back({Severity::note, 0,
                                     "the cause may be --arg: its values are compiled into the "
                                     "kernel, and an array that it gives has no address"});
    }
  } catch (const std::runtime_error& error) {  // an InputError, or Skipped at every length
    refuse(inspection, error.what());
  }
  inspection.missing_headers = compiler.wanted_headers();
  std::ranges::stable_sort(inspection.findings, std::greater(),
                           [](const Finding& each) { return rank_of(each.severity); });
  return result;
}

struct Remembered {
  UserKernel kernel;
  RequestedCase requested;
  std::shared_ptr<const Inspected> result;
};

UserKernel key_of(UserKernel kernel) {
  kernel.forced = false;
  kernel.launched.clear();
  kernel.warning.clear();
  return kernel;
}

/// A sweep asks again at every size, for each of its types and block sizes.
class Inspections {
 public:
  std::shared_ptr<const Inspected> find(const UserKernel& key,
                                        const RequestedCase& requested) const {
    for (const Remembered& known : list_) {
      const Inspection& found = known.result->inspection;
      const bool fulfils =
          found.soundness != Soundness::refused && requested_case(found.point) == requested;
      if ((known.requested == requested || fulfils) && known.kernel == key) {
        return known.result;
      }
    }
    return nullptr;
  }

  void add(Remembered answer) {
    constexpr size_t most = 512;
    // The answers for other sources are of no more use.
    std::erase_if(list_, [&](const Remembered& known) {
      return known.kernel.id == answer.kernel.id && known.kernel != answer.kernel;
    });
    list_.resize(std::min(list_.size(), most));
    list_.push_front(std::move(answer));
  }

 private:
  std::deque<Remembered> list_;
};

thread_local Inspections inspections;

}  // namespace

std::shared_ptr<const Inspected> inspect(const UserKernel& kernel, const RequestedCase& requested) {
  UserKernel key = key_of(kernel);
  auto result = inspections.find(key, requested);
  if (!result) {
    result = std::make_shared<const Inspected>(inspect_anew(key, requested));
    inspections.add({std::move(key), requested, result});
  }
  return result;
}

void inspect_ahead(std::span<const InspectRequest> requests) {
  std::vector<Remembered> wanted;
  for (const InspectRequest& request : requests) {
    if (UserKernel key = key_of(request.kernel); !inspections.find(key, request.requested)) {
      wanted.push_back({std::move(key), request.requested, nullptr});
    }
  }
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = 0; (i = next++) < wanted.size();) {
      wanted[i].result =
          std::make_shared<const Inspected>(inspect_anew(wanted[i].kernel, wanted[i].requested));
    }
  };
  run_on_cores(wanted.size(), work);
  for (Remembered& answer : wanted) {
    inspections.add(std::move(answer));
  }
}

}  // namespace wf::user
