// Two runs, point by point. The command, its gate and the window all work from this.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/analysis/interval.hpp"
#include "engine/core/run.hpp"

namespace wf {

/// The first four have a ratio. `wrong`, `failed` and `skipped` are the new point's status.
enum class Verdict {
  slower,
  faster,
  within_noise,
  no_interval,
  wrong,
  failed,
  skipped,
  now_right,
  no_common_time,
  only_old,
  only_new
};

template <>
struct EnumTable<Verdict> {
  static constexpr auto what = "verdict";
  static constexpr auto rows =
      std::to_array<Named<Verdict>>({{Verdict::slower, "slower"},
                                     {Verdict::faster, "faster"},
                                     {Verdict::within_noise, "within noise"},
                                     {Verdict::no_interval, "no interval"},
                                     {Verdict::wrong, "wrong"},
                                     {Verdict::failed, "failed"},
                                     {Verdict::skipped, "skipped"},
                                     {Verdict::now_right, "now right"},
                                     {Verdict::no_common_time, "no common time"},
                                     {Verdict::only_old, "only old"},
                                     {Verdict::only_new, "only new"}});
};

/// The new time over the old, so that more than 1 is slower.
struct TimeRatio {
  double value = 1;
  Clock clock = Clock::device;
  /// Both are empty where the noise is unknown.
  std::optional<Interval> interval;
  std::optional<Change> change;
  bool over_baseline = false;  // it was divided by the baseline's ratio
};

/// A point in the old run, the new run or both. It points into them.
struct PointPair {
  const Measurement* before = nullptr;
  const Measurement* after = nullptr;
  Verdict verdict = Verdict::only_new;
  std::optional<TimeRatio> ratio;  // only where both results are right

  bool matched() const { return before != nullptr && after != nullptr; }
  /// Null where there is none.
  const Interval* interval() const {
    return ratio && ratio->interval ? &*ratio->interval : nullptr;
  }
  /// The new one, where there is one.
  const Measurement& either() const { return after != nullptr ? *after : *before; }
};

struct Comparison {
  /// One for each point of the new run, in its order; then those that only the old run has.
  std::vector<PointPair> pairs;
  /// Where the methods differ, a clause each.
  std::vector<std::string> warnings;
  std::string baseline;         // the kernel by whose ratios the others' were divided, if any
  std::vector<Metric> metrics;  // that its tables show side by side, besides the times
};

/// Goes by device time where both points have one and `preferred` allows, otherwise by call time.
/// `baseline` names a kernel that did not change, and so shows how the machine did. Throws an
/// InputError if no point of it is beside another kernel's in both runs.
Comparison compare(const Run& before, const Run& after, Clock preferred = Clock::device,
                   const std::string& baseline = {});

/// The run with only this kernel's points. Throws an InputError that lists its kernels.
Run only_kernel(const Run& run, std::string_view kernel);

/// Sets one kernel against another, on the same inputs. Each run must have only one.
Comparison compare_kernels(const Run& before, const Run& after, Clock preferred = Clock::device);

/// Whether other work disturbed the time that is compared. `side` is one of the pair's points.
bool was_contended(const PointPair& pair, const Measurement* side);

/// The part of the warnings that concerns the runs' machines, sampling limits and matched points.
std::vector<std::string> method_differences(const Run& before, const Run& after,
                                            std::span<const PointPair> pairs);

/// Why a second measurement might tell more than the first; empty if the verdict is firm.
std::string doubt_about(const PointPair& pair);

/// What a reader should know beside the verdict: a doubt and the new point's note, or why there is
/// no ratio.
std::string remark_on(const PointPair& pair);

/// "skipped: too slow".
std::string status_with_note(const Measurement& m);

/// "1.021 to 1.128"; empty with no interval.
std::string describe_interval(const PointPair& pair);

/// "1.073 (1.021 to 1.128)"; empty with no ratio.
std::string describe_ratio(const PointPair& pair);

/// "2 slower, 130 within noise, 1 only old".
std::string count_verdicts(std::span<const Verdict> verdicts);
std::string count_verdicts(const Comparison& comparison);

}  // namespace wf
