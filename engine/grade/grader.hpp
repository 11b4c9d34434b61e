// Each submission is judged in a `warpfold` process of its own, so that it costs only its own row.
#pragma once

#include <functional>
#include <span>

#include "engine/grade/assignment.hpp"
#include "engine/grade/grade.hpp"
#include "engine/grade/submission.hpp"

namespace wf::grading {

/// For one submission. They leave out the compiler, which has its own.
struct Limits {
  double processor_s = 30;
  uint64_t memory_bytes = uint64_t{2} << 30;
};

struct GraderOptions {
  Limits limits;
  /// If set, a submission that fails gets an example, whose picture is drawn in this folder.
  std::string picture_folder;
  /// Is told how many are done, on one thread at a time.
  std::function<void(size_t)> progress = [](size_t) {};
};

/// A grade for each, in order, with all but the speed checked. Throws an InputError if this machine
/// cannot compile, which is no student's fault.
std::vector<Grade> grade_all(const Assignment& assignment, std::span<const Submission> submissions,
                             const GraderOptions& options);

/// Does the work of such a process and gives its exit status, if this one was started as such.
std::optional<int> serve_as_grader(int argc, char** argv);

}  // namespace wf::grading
