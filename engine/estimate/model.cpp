#include "engine/estimate/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wf {
namespace {

using sim::Stall;

/// What a small memset adds to the launch behind it, as measured on an H100.
constexpr double memset_us = 0.5;

/// Seconds, by what they are spent on.
class Times {
 public:
  double& operator[](LimitedBy limit) { return seconds_[rank_of(limit)]; }
  double total() const { return std::accumulate(seconds_.begin(), seconds_.end(), 0.0); }
  LimitedBy largest() const {
    return EnumTable<LimitedBy>::rows[std::ranges::max_element(seconds_) - seconds_.begin()].value;
  }

 private:
  std::array<double, EnumTable<LimitedBy>::rows.size()> seconds_{};
};

/// The time that a launch would take if nothing else held it up.
struct Bound {
  double seconds;
  LimitedBy cause;
  /// Of those seconds, how many are due to the cause. A block's latency has several.
  double caused = seconds;
};

class Predictor {
 public:
  Predictor(const Workload& workload, const Case& point, const GpuModel& gpu)
      : workload_(workload),
        gpu_(gpu),
        fitted_(gpu.fitted),
        cycle_s_(1e-6 / gpu.clock_mhz),
        finds_extreme_(std::isinf(info_of(point.op).identity)),
        mapped_(point.memory == Memory::mapped),
        cached_(point.cache == Cache::hot && !mapped_ && workload.input_bytes <= gpu.l2_bytes) {}

  Bound launch(const LaunchWork& work) const {
    using enum LimitedBy;
    const auto blocks = static_cast<double>(work.blocks);
    // The busiest multiprocessor decides.
    const double share = std::ceil(blocks / hopper_multiprocessors);
    const auto busy_s = [&](double sim::BlockProfile::* figure, double cycles) {
      return std::max(share * work.mean.*figure, work.most.*figure) * cycles * cycle_s_;
    };
    const double wavefronts =
        busy_s(&sim::BlockProfile::shared_wavefronts, fitted_.wavefront_cycles);
    const double syncs = busy_s(&sim::BlockProfile::barriers, fitted_.barrier_issue_cycles);
    const double lines = busy_s(&sim::BlockProfile::l1_lines, fitted_.l1_line_cycles);
    const double waves = std::max(share / static_cast<double>(work.resident_blocks), 1.0);
    const std::array bounds = {
        std::ranges::max(latency(work.mean, waves), latency(work.most, 1), {}, &Bound::seconds),
        memory(work),
        Bound{blocks * work.mean.l2_lines * fitted_.l2_line_ps * 1e-12, memory_bandwidth},
        // One pipeline serves all three.
        Bound{wavefronts + syncs + lines, lines > std::max(wavefronts, syncs) ? memory_bandwidth
                                          : syncs > wavefronts                ? barriers
                                                                              : shared_memory},
        Bound{busy_s(&sim::BlockProfile::instructions, fitted_.issue_cycles), instructions},
        Bound{(work.longest_queue.integers * fitted_.integer_atomic_ns +
               work.longest_queue.floats * fitted_.float_atomic_ns) *
                  1e-9,
              atomics},
        retries(work), Bound{blocks * fitted_.block_start_ns * 1e-9, LimitedBy::launch}};
    double sum = 0;
    for (const Bound& bound : bounds) {
      sum += std::pow(bound.seconds, fitted_.overlap);
    }
    return {std::pow(sum, 1 / fitted_.overlap), std::ranges::max(bounds, {}, &Bound::caused).cause};
  }

 private:
  Bound latency(const sim::BlockProfile& block, double waves) const {
    const sim::CriticalPath& path = block.path;
    Times cycles;
    // The warps of a block also wait for each other's turns.
    cycles[LimitedBy::instructions] = path[Stall::arithmetic] * fitted_.arithmetic_factor +
                                      block.instructions * fitted_.issue_cycles;
    cycles[LimitedBy::shared_memory] = path[Stall::shared] * fitted_.shared_cycles;
    cycles[LimitedBy::barriers] = path[Stall::barrier] * fitted_.barrier_cycles;
    cycles[LimitedBy::memory_latency] =
        path[Stall::l1] * fitted_.l1_cycles + path[Stall::l2] * fitted_.l2_cycles +
        path[Stall::dram] * (cached_ ? fitted_.l2_cycles : fitted_.dram_cycles);
    const LimitedBy cause = cycles.largest();
    return {waves * cycles.total() * cycle_s_, cause, waves * cycles[cause] * cycle_s_};
  }

  /// Of all that try a compare-and-swap on one word, one succeeds in each round trip to L2. The
  /// others try again, and their attempts queue up.
  Bound retries(const LaunchWork& work) const {
    const double swaps = finds_extreme_ ? 0 : work.longest_queue.swaps;  // few would change it
    const double resident = static_cast<double>(work.resident_blocks * hopper_multiprocessors) /
                            static_cast<double>(work.blocks);
    const double waiting = swaps * std::min(resident, 0.5);
    return {
        swaps * std::max(fitted_.l2_cycles * cycle_s_, waiting * fitted_.integer_atomic_ns * 1e-9),
        LimitedBy::atomics};
  }

  /// What several blocks read is fetched once, and L2 keeps what is written until it is half full.
  Bound memory(const LaunchWork& work) const {
    const auto total = [&](double each, uint64_t most) {
      return std::min(each * static_cast<double>(work.blocks), static_cast<double>(most));
    };
    const double input = cached_ ? 0 : total(work.mean.input_bytes, workload_.input_bytes);
    if (mapped_) {
      return {input / (gpu_.bus_gb_s * 1e9), LimitedBy::bus};
    }
    const double other = total(work.mean.other_bytes, workload_.other_bytes) -
                         static_cast<double>(gpu_.l2_bytes) / 2;
    return {(input + std::max(other, 0.0)) / (gpu_.peak_gb_s * 1e9 * fitted_.dram_share),
            LimitedBy::memory_bandwidth};
  }

  const Workload& workload_;
  const GpuModel& gpu_;
  const FittedConstants& fitted_;
  double cycle_s_;
  bool finds_extreme_;
  bool mapped_;
  bool cached_;
};

}  // namespace

Estimate predict(const Workload& workload, const Case& point, const GpuModel& gpu) {
  Times times;
  const double launches = static_cast<double>(workload.launches.size()) + workload.copies_identity;
  times[LimitedBy::launch] =
      (gpu.fitted.first_launch_us + std::max(launches - 1, 0.0) * gpu.fitted.next_launch_us +
       (workload.memsets_result ? memset_us : 0)) *
      1e-6;
  if (point.memory == Memory::pinned) {
    times[LimitedBy::bus] = static_cast<double>(workload.input_bytes) / (gpu.bus_gb_s * 1e9);
  }
  const Predictor predictor(workload, point, gpu);
  for (const LaunchWork& work : workload.launches) {
    const Bound bound = predictor.launch(work);
    times[bound.cause] += bound.seconds;
  }
  return {point, times.total(), times.largest()};
}

}  // namespace wf
