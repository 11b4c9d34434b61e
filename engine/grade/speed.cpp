#include "engine/grade/speed.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf::grading {
namespace {

using PointsByKernel = std::map<std::string, Measurement>;

void overrule(Grade& grade, Verdict verdict, std::string reason) {
  grade.verdict = verdict;
  grade.reason = std::move(reason);
}

void judge_times(Grade& grade, const SpeedGoal& goal, const PointsByKernel& points) {
  const Measurement& baseline = points.at(goal.baseline.kernel);
  const std::string length = format_count(goal.baseline.n);
  // First, as a kernel that faults can take the baseline's point with it.
  for (const Case& point : grade.cases) {
    if (const Measurement& own = points.at(point.kernel); is_fault(own.status)) {
      overrule(grade, Verdict::fail,
               fmt::format("{} on the GPU at length {}: {}", id_of(own.status), length, own.note));
      return;
    }
  }
  double slowest = INFINITY;
  for (const Case& point : grade.cases) {
    const Measurement& own = points.at(point.kernel);
    const auto relative = speedup(own, baseline);
    if (!relative) {
      const Measurement& lacking = own.status != Status::ok ? own : baseline;
      overrule(grade, Verdict::error,
               fmt::format("the speed of {} could not be measured: {}", lacking.point.kernel,
                           lacking.note));
      return;
    }
    slowest = std::min(slowest, relative->ratio);
  }
  // Rounded down, so that one that just fails is not shown with the speed that it needs.
  grade.speed = std::floor(slowest * 1000) / 1000;
  const std::string speed =
      fmt::format("{} of the speed of {} at length {}", *grade.speed, goal.baseline.kernel, length);
  if (slowest < goal.at_least) {
    overrule(grade, Verdict::fail, fmt::format("it has {}, and needs {}", speed, goal.at_least));
  } else {
    append(grade.reason, ", with ", speed);
  }
}

}  // namespace

void check_speed(Grade& grade, const SpeedGoal& goal, EngineClient& client, uint64_t device) {
  if (grade.verdict != Verdict::pass) {
    return;
  }
  try {
    const StopFlag never;
    if (!client.connect(never)->gpu(device)) {
      grade.reason += "; the speed was not checked, as there is no GPU";
      return;
    }
    Job job{.device = device, .cases = grade.cases, .user_kernels = grade.kernels};
    job.cases.insert(job.cases.begin(), goal.baseline);
    PointsByKernel points;
    client.run(job, {.point = [&](const Measurement& m) { points[m.point.kernel] = m; }}, never);
    judge_times(grade, goal, points);
  } catch (const EngineError& error) {
    overrule(grade, Verdict::error,
             std::string("the speed could not be measured: ") + error.what());
  }
}

}  // namespace wf::grading
