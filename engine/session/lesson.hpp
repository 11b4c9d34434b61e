// A lesson's text, and the figures that stand beside it. The text itself holds none.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/session/selection_state.hpp"
#include "engine/session/trace_request.hpp"

namespace wf {

/// The selected kernel, or the one to start on while there is none.
std::string kernel_in_view(const SelectionState& selection);

/// The lesson to open beside a run while no kernel is selected: one of that run's, a user's first.
std::string first_lesson(const Run& run);

/// "step 5", or the title of a kernel that is not on the ladder.
std::string brief_name(std::string_view kernel);

/// Markdown, from resources/lessons/ID.md.
std::optional<std::string_view> lesson_text(std::string_view kernel);

/// One place up or down the catalogue, which begins with the ladder. Null at its ends.
const KernelInfo* neighbour_of(std::string_view kernel, int direction);

/// The case on which a kernel's counts are set against those of the one that it builds on.
TraceRequest counted_case(const KernelInfo& kernel);

struct CountChange {
  std::string_view label;
  std::optional<uint64_t> before;
  uint64_t after = 0;
};

/// Every count that is not zero throughout. `base` may be null.
std::vector<CountChange> count_changes(const Trace& trace, const Trace* base);
/// The few that say most: those that change most, or with nothing to compare, the usual costs.
std::vector<CountChange> telling_changes(const Trace& trace, const Trace* base, size_t most);

/// What a kernel is set against: its base, the step before it, or else CUB. If the run lacks that,
/// the nearest that it in turn builds on. Empty if there is none.
std::string baseline_in(const Run& run, const KernelInfo& kernel);

/// What the run on screen says of a kernel.
struct RunFacts {
  std::string headline;  // "1.41× as fast as step 5", or why there is no such figure
  std::string basis;     // the size, the clock, and where and when it was measured
  std::string usage;     // registers and occupancy; empty if the run has none
};

/// At the picked point, or else at the largest size at which the two kernels can be compared, and
/// there with the kernel's fastest block or chunk size. The other kernel is the nearest in the run
/// that this one builds on.
RunFacts run_facts(const Run& run, const KernelInfo& kernel, const Measurement* picked);

}  // namespace wf
