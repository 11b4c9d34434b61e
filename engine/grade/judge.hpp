// Holds one submission to an assignment, in the calling process and with no limit of its own.
#pragma once

#include <functional>

#include "engine/grade/assignment.hpp"
#include "engine/grade/grade.hpp"
#include "engine/grade/submission.hpp"

namespace wf::grading {

struct Judged {
  Grade grade;
  /// Set for one that fails. It may take as long again, so the verdict need not wait for it. It is
  /// given the name of a file that it may use for the picture.
  std::function<Example(const std::string&)> find_example;
};

/// Checks all but the speed. Throws nothing for a bad submission.
Judged judge(const Assignment& assignment, const Submission& submission);

}  // namespace wf::grading
