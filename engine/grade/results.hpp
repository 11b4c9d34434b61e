// Grades as the lecturer, the student and Gradescope get them. A submission's text stays text.
#pragma once

#include <span>

#include "engine/formats/table.hpp"
#include "engine/grade/assignment.hpp"
#include "engine/grade/grade.hpp"
#include "engine/grade/submission.hpp"

namespace wf::grading {

/// A file name for each submission's page, and no two alike.
std::vector<std::string> page_names(std::span<const Submission> submissions);

/// `pages` is empty if there is no feedback.
Table grade_table(const Assignment& assignment, std::span<const Submission> submissions,
                  std::span<const Grade> grades, std::span<const std::string> pages);

/// HTML that needs no other file.
std::string feedback_page(const Assignment& assignment, const Submission& submission,
                          const Grade& grade);

/// Gradescope grades one student at a time. Each submission is a test, and all must pass.
std::string gradescope_results(const Assignment& assignment,
                               std::span<const Submission> submissions,
                               std::span<const Grade> grades);

}  // namespace wf::grading
