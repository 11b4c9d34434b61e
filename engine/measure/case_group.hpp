// The cases that share one input, checked and timed side by side.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/backend/backend.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/core/job.hpp"
#include "engine/reference/reference.hpp"

namespace wf {

/// Opens a back end for cases that all have the same input. Throws Skipped.
using OpenBackend = std::function<std::unique_ptr<Backend>(std::span<const Case>)>;

struct GroupOutcome {
  /// One for each case. After a fault on the GPU, only those that were decided by then.
  std::vector<std::optional<Measurement>> points;
  bool device_fault = false;
};

/// The cases are some of the job's, and ones that their kernels support. `working` is told the
/// place of the case that is about to run, so that a crash is reported for the right case.
GroupOutcome run_case_group(std::span<const Case> cases, const Job& job,
                            const OpenBackend& open_backend,
                            const std::function<void(size_t)>& working);

/// Libraries are called as their users call them, and on a few inputs they do not promise what the
/// project's rules do. Gives the reason if this is one of those inputs.
std::string why_library_differs(const KernelInfo& kernel, const Case& point,
                                const Expected& expected);

/// Python's libraries promise no order of adding. So on the timed input, their statistics may be
/// off by this many error bounds.
double library_rounding(const Case& point);

}  // namespace wf
