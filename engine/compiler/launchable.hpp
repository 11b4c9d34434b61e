#pragma once

#include <functional>

#include "engine/compiler/compiler.hpp"
#include "engine/compiler/launch_plan.hpp"

namespace wf {

/// All that a GPU or the simulator needs to run a kernel from its source, at any length.
struct Launchable {
  /// Its first entry does the bulk of the work. The kind of code and the GPU are left to set.
  CompileRequest request;
  uint64_t dynamic_shared_bytes = 0;
  bool changes_input = false;
  /// The binary digits of its additions, if they are fewer than the accumulator's; else 0.
  int digits = 0;
  std::string remark;  // for each of its points
  uint64_t block = 0;  // of the first entry, where the case does not choose it

  /// `resident_blocks` is how many blocks of the first entry can run at once. May throw Skipped.
  std::function<LaunchPlan(uint64_t n, uint64_t resident_blocks)> plan;
};

/// The case's kernel. Throws an InputError unless that is a lesson which supports the case.
const KernelInfo& kernel_with_source(const Case& point);

/// The kernel must be launched as lessons are, and support the case.
Launchable lesson_launchable(const KernelInfo& kernel, const Case& point);

/// `tuned`, for a case that is not built in.
Launchable library_launchable(const Case& point, uint64_t multiprocessors);

}  // namespace wf
