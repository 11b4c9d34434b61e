#include "engine/measure/run_job.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/compiler/user_operator.hpp"
#include "engine/core/axes.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/measure/user_backend.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// Remembers which kernels have become too slow to try at larger sizes.
class SlowKernels {
 public:
  explicit SlowKernels(double limit_s) : limit_s_(limit_s) {}

  void note(const Measurement& measurement) {
    if (measurement.call_time && measurement.call_time->median_s() >= limit_s_) {
      slow_.try_emplace(without_size(measurement.point), measurement.point.size(),
                        measurement.call_time->median_s());
    }
  }

  std::string why_not(const Case& point) const {
    const auto found = slow_.find(without_size(point));
    if (found == slow_.end() || point.size() <= found->second.first) {
      return {};
    }
    return fmt::format("too slow: one call took {} at {}, and the time limit is {}",
                       format_seconds(found->second.second), format_count(found->second.first),
                       format_seconds(limit_s_));
  }

 private:
  double limit_s_;
  std::map<Case, std::pair<uint64_t, double>> slow_;
};

std::string why_not(const Case& point, const Job& job, const EngineInfo& engine) {
  if (find_kernel(point.kernel) == nullptr &&
      find_user_kernel(job.user_kernels, point.kernel) == nullptr) {
    return fmt::format("this engine has no kernel {}", quote(point.kernel));
  }
  const KernelInfo kernel = kernel_or_user(point.kernel);
  for (const std::string& reason :
       {why_unsupported(kernel, point), why_not_launched(point, job),
        why_unavailable(kernel, engine), why_unavailable(point.memory, engine)}) {
    if (!reason.empty()) {
      return reason;
    }
  }
  if (point.memory != Memory::host && !engine.gpu(job.device)) {
    return fmt::format("there is no device {}", job.device);
  }
  if (kernel.config.queues && engine.gpu(job.device)->has_watchdog && point.n > 1 << 28) {
    return "too slow for a GPU that drives a display, which ends a kernel after about 2 s";
  }
  return {};
}

}  // namespace

bool needs_python(const Job& job, const EngineInfo& engine) {
  return std::ranges::any_of(job.cases, [&](const Case& point) {
    return is_python_kernel(point.kernel) && why_not(point, job, engine).empty();
  });
}

bool run_job(const Job& job, const EngineInfo& engine, const OpenBackend& open_backend,
             const Send& send, const Interpreter& python) {
  SlowKernels slow(job.sampling.slow_call_s);
  const auto report = [&](size_t index, Measurement measurement) {
    add_warning(measurement, job);
    send(message::Point{index, std::move(measurement)});
  };
  for (size_t next = 0; next < job.cases.size();) {
    std::vector<Case> cases;
    std::vector<size_t> indices;
    const InputSpec& input = job.cases[next];
    for (; next < job.cases.size() && job.cases[next].input() == input; ++next) {
      const Case& point = job.cases[next];
      if (find_user_kernel(job.user_kernels, point.kernel) != nullptr) {
        send(message::Working{next});  // the compiler and the simulator now take it on
      }
      std::string reason = why_not(point, job, engine);
      reason = reason.empty() ? slow.why_not(point) : reason;
      if (!reason.empty()) {
        report(next, unmeasured(point, Status::skipped, reason));
        continue;
      }
      try {
        cases.push_back(with_operator_sizes(point));
        indices.push_back(next);
      } catch (const CompileError& error) {
        report(next, unmeasured(point, Status::failed, error.what()));
      }
    }
    if (cases.empty()) {
      continue;
    }

    const auto launching = [&](const Case& point, bool on) {
      send(message::Working{indices[std::ranges::find(cases, point) - cases.begin()], on});
    };
    const auto open = [&](std::span<const Case> group) {
      return watch_user_kernels(open_backend(group), job, python, launching);
    };
    GroupOutcome outcome = run_case_group(
        cases, job, open, [&](size_t place) { send(message::Working{indices[place]}); });
    for (size_t place = 0; place < cases.size(); ++place) {
      if (auto& point = outcome.points[place]) {
        slow.note(*point);
        report(indices[place], std::move(*point));
      }
    }
    if (outcome.device_fault) {
      send(message::ContextLost{});
      return false;
    }
  }
  send(message::Done{});
  return true;
}

}  // namespace wf
