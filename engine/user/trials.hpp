#pragma once

#include "engine/user/trial_set.hpp"

namespace wf::user {

/// What the simulator finds over a set of lengths.
struct Verdict {
  Soundness soundness = Soundness::sound;
  std::string summary;  // of the worst that was found; for a sound kernel, the lengths tried
  std::vector<Finding> findings;
  std::optional<Counts> counts;
  std::vector<uint64_t> failed_lengths;
  bool ran_through = true;  // no trial hung or met what the simulator lacks

  bool passes() const { return ran_through && failed_lengths.empty(); }
};

/// Tests the lengths at which reductions usually fail, and `asked`. Each is first rounded to one
/// that `coverage` has.
Verdict run_trials(const ResolvedKernel& resolved, const Coverage& coverage,
                   const std::vector<uint64_t>& asked);

/// Tests those lengths and no others, on every check input, and stops at the first that fails. The
/// kernel must be launchable at all of them. A race that is allowed is only a finding.
Verdict run_trials_at(const ResolvedKernel& resolved, const std::vector<uint64_t>& lengths,
                      bool allows_races);

/// Runs three short lengths, to tell whether the full set is worth running.
Verdict run_first_trials(const ResolvedKernel& resolved, const Coverage& coverage);

inline bool passes_first_trials(const ResolvedKernel& resolved, const Coverage& coverage) {
  return run_first_trials(resolved, coverage).passes();
}

}  // namespace wf::user
