#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/core/catalogue.hpp"
#include "engine/core/job.hpp"
#include "engine/core/run.hpp"
#include "engine/core/sweep.hpp"
#include "engine/core/user_kernel.hpp"

namespace wf {

/// What the user has set up to measure.
struct Plan {
  std::vector<Sweep> sweeps;  // each names its kernels; one with none measures nothing
  SamplingLimits sampling;
  std::string preset;  // while the sweeps are those of an experiment
  uint64_t device = 0;
  std::optional<UserKernel> user;  // joins every sweep
  Task task = Task::measure;
  std::vector<UserKernel> python;  // users' functions, which join every sweep too
  /// A kernel that can run on either gets host memory in place of device memory.
  bool cpu_for_gpu = false;
  bool counters = false;
};

/// Why the kernel can run nothing of the sweep, or nothing if it can. With no engine known yet,
/// only what holds on every machine counts.
std::string why_unusable(const KernelInfo& kernel, const Sweep& sweep,
                         const std::optional<EngineInfo>& engine);

/// The sweeps without their unusable kernels, and with what an input file decides filled in.
/// Throws an InputError if nothing is left, or for a bad file.
std::vector<Sweep> runnable_sweeps(const Plan& plan, const std::optional<EngineInfo>& engine);

/// What the engine is asked to do. A check leaves out the cases that a kernel does not support, and
/// throws an InputError if those are all.
Job job_for(const Plan& plan);

/// The run that the job's points go into.
Run begin_run(const EngineInfo& engine, const Plan& plan);

/// What `warpfold check` covers. The first sweep has every kernel, operation and type; the others
/// add offsets, block sizes, memory kinds, hard sums and, unless `quick`, lengths past 2^32.
std::vector<Sweep> check_sweeps(bool quick);

}  // namespace wf
