// Where two runs were not made in the same way.
#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "engine/analysis/comparison.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

auto launch_of(const UserKernel& kernel) {
  return std::tie(kernel.entry, kernel.items_per_thread, kernel.grid, kernel.output,
                  kernel.shared_bytes);
}

class Differences {
 public:
  Differences(const Run& before, const Run& after, std::span<const PointPair> pairs)
      : before_(before), after_(after), pairs_(pairs) {}

  std::vector<std::string> list() {
    tools();
    machines();
    runs();
    user_kernels();
    points();
    return std::move(found_);
  }

 private:
  /// What one run does not state is unknown, which is told elsewhere, rather than different.
  template <class Text>
  void differ(std::string_view what, Text text_of) {
    const std::string old_text = text_of(before_);
    const std::string new_text = text_of(after_);
    if (old_text != new_text && !old_text.empty() && !new_text.empty()) {
      found_.push_back(fmt::format("the {} differs: {} in the old run, {} in the new", what,
                                   old_text, new_text));
    }
  }

  template <class Holds>
  void count(std::string_view what, Holds holds) {
    const auto points = std::ranges::count_if(pairs_, [&](const PointPair& p) {
      return p.ratio && p.after->timing(p.ratio->clock) && holds(p);
    });
    if (points > 0) {
      found_.push_back(fmt::format("at {} point{}, {}", points, points == 1 ? "" : "s", what));
    }
  }

  void tools() {
    differ("tool", [](const Run& run) {
      const bool imported = !run.points.empty() && run.points.front().imported;
      return std::string(imported ? title_of(run.points.front().imported->tool) : "Warpfold");
    });
    if (std::ranges::none_of(pairs_, &PointPair::matched)) {
      found_.emplace_back("the runs have no point in common");
    }
    if (before_.imported_from == after_.imported_from) {
      differ("library version", [](const Run& run) { return run.tool_version; });
    }
    differ("Warpfold version", [](const Run& run) { return run.platform.program; });
    if (std::ranges::any_of(pairs_, [](const PointPair& pair) {
          return pair.matched() && pair.before->versions != pair.after->versions;
        })) {
      differ("version of Python or a package", python_versions);
    }
  }

  void machines() {
    const bool uses_gpu = std::ranges::any_of(pairs_, [](const PointPair& pair) {
      return pair.matched() && pair.after->point.memory != Memory::host;
    });
    if (uses_gpu) {
      differ("GPU", [](const Run& run) { return run.gpu ? hardware_name(run) : ""; });
      differ("driver", [](const Run& run) { return run.platform.driver; });
      differ("CUDA toolkit", [](const Run& run) { return run.platform.toolkit; });
      differ("CUB version", [](const Run& run) { return run.platform.cub; });
    }
    if (uses_gpu && hardware_name(before_) == hardware_name(after_)) {
      differ("GPU's count of multiprocessors",
             [](const Run& run) { return number(run.gpu ? run.gpu->multiprocessors : 0); });
    }
    if (std::ranges::any_of(pairs_, [](const PointPair& pair) {
          return pair.ratio && pair.ratio->clock == Clock::call;
        })) {
      differ("CPU", [](const Run& run) { return run.platform.cpu; });
      differ("count of CPU threads",
             [](const Run& run) { return number(run.platform.cpu_threads); });
    }
  }

  void runs() {
    differ("time allowed for a point", [](const Run& run) {
      return run.imported_from.empty() ? format_seconds(run.sampling.point_s) : "";
    });
    for (const auto& [side, run] : {std::pair{"old", &before_}, {"new", &after_}}) {
      if (!run->complete) {
        found_.push_back(fmt::format("the {} run was stopped before its end", side));
      }
      if (!run->imported_from.empty()) {
        found_.push_back(
            fmt::format("the {} run is imported from {}, so its method is not fully known", side,
                        run->imported_from));
      }
      for (std::string_view remark : run->remarks) {
        remark.remove_suffix(remark.ends_with('.') ? 1 : 0);
        found_.push_back(
            fmt::format("the {} run's file has a remark: {}", side, printable(remark)));
      }
    }
  }

  void user_kernels() {
    for (const UserKernel& now : after_.user_kernels) {
      const UserKernel* then = find_user_kernel(before_.user_kernels, now.id);
      if (then == nullptr) {
        continue;
      }
      if (then->source != now.source || then->headers != now.headers) {
        found_.push_back(fmt::format("the source of {} differs", quote(now.id)));
      }
      if (launch_of(*then) != launch_of(now)) {
        found_.push_back(fmt::format("{} is launched differently", quote(now.id)));
      }
      if (!now.warning.empty()) {
        found_.push_back(fmt::format("in the new run, {}: {}", quote(now.id), now.warning));
      }
    }
  }

  void points() {
    const auto old_time = [](const PointPair& p) { return &*p.before->timing(p.ratio->clock); };
    const auto new_time = [](const PointPair& p) { return &*p.after->timing(p.ratio->clock); };
    count("only one run has a device time, so call times are compared",
          [](const PointPair& p) { return p.before->best_clock() != p.after->best_clock(); });
    count("the GPU was throttled in the old run",
          [&](const PointPair& p) { return old_time(p)->throttled_count().value_or(0) > 0; });
    count("the GPU was throttled in the new run",
          [&](const PointPair& p) { return new_time(p)->throttled_count().value_or(0) > 0; });
    count("the machine was busy with other work in the old run",
          [](const PointPair& p) { return was_contended(p, p.before); });
    count("the machine was busy with other work in the new run",
          [](const PointPair& p) { return was_contended(p, p.after); });
    count("the GPU's clocks differ by over 5%", [](const PointPair& p) {
      const auto apart = [](uint64_t a, uint64_t b) {
        return 20 * std::max(a, b) > 21 * std::min(a, b);
      };
      const auto& then = p.before->clocks;
      const auto& now = p.after->clocks;
      return then && now &&
             (apart(then->sm_mhz, now->sm_mhz) || apart(then->memory_mhz, now->memory_mhz));
    });
    count("a mean is compared with a median",
          [&](const PointPair& p) { return old_time(p)->is_mean() != new_time(p)->is_mean(); });
    count("a run has neither samples nor a spread, so the ratio has no interval",
          [](const PointPair& p) { return !p.ratio->interval; });
    count("the interval rests on a summary rather than on samples", [&](const PointPair& p) {
      const auto bare = [](const Timing* timing) {
        return timing->summary() && timing->summary()->repetitions_s.empty();
      };
      return p.ratio->interval && (bare(old_time(p)) || bare(new_time(p)));
    });
  }

  static std::string number(uint64_t value) { return value > 0 ? std::to_string(value) : ""; }

  const Run& before_;
  const Run& after_;
  std::span<const PointPair> pairs_;
  std::vector<std::string> found_;
};

}  // namespace

std::vector<std::string> method_differences(const Run& before, const Run& after,
                                            std::span<const PointPair> pairs) {
  return Differences(before, after, pairs).list();
}

}  // namespace wf
