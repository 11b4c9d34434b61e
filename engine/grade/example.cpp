#include "engine/grade/example.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "engine/formats/trace_table.hpp"
#include "engine/session/inspecting.hpp"
#include "engine/session/launch_options.hpp"
#include "engine/session/trace_painter.hpp"
#include "engine/session/trace_request.hpp"
#include "engine/system/files.hpp"
#include "engine/text/base64.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "engine/user/choose.hpp"
#include "engine/user/trials.hpp"

namespace wf::grading {
namespace {

/// A mistake is easier to follow on few numbers, so lengths outside the assignment are tried too.
Finding shortest_like(const Finding& finding, const user::ResolvedKernel& resolved) {
  if (finding.line != 0 && finding.n <= max_recorded_elements) {
    return finding;  // a fault, whose picture shows one moment at any length
  }
  const Coverage lengths = user::launchable_lengths(resolved.config, resolved.point);
  Finding shortest = finding;
  for (const Finding& other : user::run_trials(resolved, lengths, {}).findings) {
    if (other.line == finding.line && other.n != 0 && other.n < shortest.n) {
      shortest = other;
    }
  }
  return shortest;
}

std::string trace_command(const UserKernel& kernel, const Case& point) {
  std::string command = "warpfold trace --source " + shell_word(kernel.file_name);
  append(command, " ", join(launch_words(kernel), " ", shell_word));
  command += fmt::format(" --op {} --type {} --block {} --sizes {}", id_of(point.op),
                         id_of(point.type), point.block, point.n);
  return command + (point.source.empty() ? "" : " --values=" + point.source);
}

std::string picture_of(const Trace& trace, const std::string& file) {
  paint_traces({&trace, 1}, {"--still", "--size=1400", "-o", file});
  const std::string bytes = read_bytes(file);
  std::filesystem::remove(file);
  return to_base64(bytes);
}

}  // namespace

Example example_of(UserKernel kernel, const user::ResolvedKernel& resolved, const Failure& failure,
                   const std::string& picture_file) {
  const bool has_input = failure.kind == Failure::Kind::result;
  const Finding finding = has_input ? shortest_like(failure.finding, resolved) : failure.finding;
  Example example{.n = finding.n, .values = finding.values};
  Case point = resolved.point;
  point.n = finding.n;
  point.source = finding.values;
  kernel.grid = finding.grid != 0 ? finding.grid : kernel.grid;
  if (finding.n < failure.finding.n) {
    example.remark =
        fmt::format("It is shorter than the assignment's {}, and fails too.", failure.finding.n);
  }
  if (failure.kind == Failure::Kind::length) {
    point.n =
        fit_sizes(user::launchable_lengths(resolved.config, point), {resolved.config.tile()}).at(0);
    point.source = sample_numbers({.op = point.op, .block = point.block, .n = 11});
    example.remark = fmt::format(
        "The kernel cannot take any input of that length. Here is what it does with {}.",
        counted(point.n, "element"));
  } else if (has_input && finding.values.empty()) {
    example.why_no_picture = "the input is too long to list";
    return example;
  }
  point.pattern = point.source.empty() ? point.pattern : Pattern::values;
  example.command = trace_command(kernel, point);
  try {
    const bool fits = point.n <= max_recorded_elements;
    const Trace trace = user::trace_user_kernel(kernel, point, {.steps = fits});
    example.outcome = trace_verdict(trace);
    if (!fits) {
      throw InputError(fmt::format("up to {} elements can be drawn", max_recorded_elements));
    }
    example.picture = picture_of(trace, picture_file);
  } catch (const std::runtime_error& error) {
    example.why_no_picture = error.what();
  }
  return example;
}

}  // namespace wf::grading
