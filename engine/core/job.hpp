#pragma once

#include <vector>

#include "engine/core/sweep.hpp"
#include "engine/core/user_kernel.hpp"

namespace wf {

/// Checking runs every check input and takes no times.
enum class Task { measure, check };

template <>
struct EnumTable<Task> {
  static constexpr auto what = "task";
  static constexpr auto rows =
      std::to_array<Named<Task>>({{Task::measure, "measure"}, {Task::check, "check"}});
};

/// What an engine is asked to do.
struct Job {
  Task task = Task::measure;
  uint64_t device = 0;
  SamplingLimits sampling;
  std::vector<Case> cases;  // neighbours that share an input take turns
  std::vector<UserKernel> user_kernels;
  /// The engine is ended if one call of a user's kernel takes longer. Python's calls are held
  /// to it too.
  double launch_limit_s = 10;
  /// How many fresh engines measure every case, one after another. Only the client reads it.
  uint64_t processes = 1;
  /// Also read the hardware counters of each GPU point, in calls apart from the timed ones.
  bool counters = false;

  bool operator==(const Job&) const = default;
};

}  // namespace wf
