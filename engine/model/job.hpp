#pragma once

#include <vector>

#include "engine/model/own_kernel.hpp"
#include "engine/model/sweep.hpp"

namespace wf {

/// Checking runs every check input and takes no times.
enum class Task { measure, check };

template <>
struct Ids<Task> {
  static constexpr auto what = "task";
  static constexpr std::array list = {"measure", "check"};
};

/// What an engine is asked to do.
struct Job {
  Task task = Task::measure;
  uint64_t device = 0;
  Pace pace;
  std::vector<Case> cases;  // neighbours that share an input take turns
  std::vector<OwnKernel> own_kernels;
  /// The engine is ended if one call of a user's kernel takes longer.
  double launch_limit_s = 10;

  bool operator==(const Job&) const = default;
};

}  // namespace wf
