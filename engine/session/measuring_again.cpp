#include "engine/session/measuring_again.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/core/catalogue.hpp"
#include "engine/text/text.hpp"

namespace wf {

std::string why_not_again(const Run& run, const Case& point, const Run& here) {
  if (run.origin == Origin::imported || run.origin == Origin::simulated) {
    return fmt::format("the run is {}, so its machine and method are not known", id_of(run.origin));
  }
  const KernelInfo* kernel = find_kernel(point.kernel);
  if (kernel == nullptr) {
    return quote(point.kernel) + " is not a built-in kernel" +
           (find_user_kernel(run.user_kernels, point.kernel) != nullptr
                ? "; the Edit tab runs it again"
                : "");
  }
  std::string reason;
  const auto require = [&](std::string_view what, const std::string& then, const std::string& now) {
    if (reason.empty() && then != now) {
      reason = fmt::format("the run's {} is {}, and this engine's is {}", what,
                           then.empty() ? "unknown" : then, now.empty() ? "unknown" : now);
    }
  };
  const auto gpu_of = [](const Run& r) {
    return r.gpu ? fmt::format("{} ({} multiprocessors)", hardware_name(r), r.gpu->multiprocessors)
                 : "";
  };
  const auto cpu_of = [](const Run& r) {
    return fmt::format("{} ({} threads)", r.platform.cpu, r.platform.cpu_threads);
  };
  if (point.memory != Memory::host) {
    if (!here.gpu) {
      return "it needs the run's GPU, and this engine has none";
    }
    require("GPU", gpu_of(run), gpu_of(here));
    require("driver", run.platform.driver, here.platform.driver);
    require("CUDA toolkit", run.platform.toolkit, here.platform.toolkit);
    require("CUB version", run.platform.cub, here.platform.cub);
  }
  require("CPU", cpu_of(run), cpu_of(here));
  require("Warpfold version", run.platform.program, here.platform.program);
  return reason;
}

std::vector<Sweep> sweeps_for(std::span<const Case> points) {
  std::vector<Sweep> sweeps(points.size());
  std::ranges::transform(points, sweeps.begin(), sweep_of);
  return sweeps;
}

Plan plan_again(const Run& run, std::span<const Case> points) {
  Plan plan{sweeps_for(points), run.sampling};
  plan.sampling.point_s *= 4;  // a slow point takes as few as three samples in the usual time
  plan.counters = !std::ranges::all_of(run.points, &Counters::empty, &Measurement::counters);
  return plan;
}

Run with_points_again(Run run, const Run& again) {
  std::map<Case, const Measurement*> fresh;
  for (const Measurement& m : again.points) {
    if (m.status != Status::skipped && why_not_again(run, m.point, again).empty()) {
      fresh[m.point] = &m;
    }
  }
  for (Measurement& m : run.points) {
    if (const auto found = fresh.find(m.point); found != fresh.end() && m.status != Status::wrong) {
      m = *found->second;
      append(m.note, "; ", "measured again " + again.date);
    }
  }
  return run;
}

}  // namespace wf
