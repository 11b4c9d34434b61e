#pragma once

#include <vector>

#include "engine/backend/backend.hpp"
#include "engine/core/sweep.hpp"
#include "engine/measure/run_queue.hpp"

namespace wf {

/// Collects one kernel's samples, and knows when there are enough.
class Sampler {
 public:
  static constexpr size_t least = 3;           // however slow the call
  static constexpr size_t usual = 20;          // before the noise is trusted
  static constexpr size_t most = 100;          // however noisy
  static constexpr size_t most_coarse = 1000;  // where only many samples see between the ticks
  static constexpr double quiet = 0.005;       // the median's relative standard error

  explicit Sampler(SamplingLimits sampling) : limits_(sampling) {}

  /// One device sample if the kernel has them, and one call sample while more are wanted.
  void take_turn(PreparedKernel& prepared, RunQueueMeter& queue);
  /// Flags the samples of the last turn.
  void mark_throttled();

  /// It has used up its time or its samples, and takes no more turns.
  bool spent() const;
  /// It needs no more turns, but goes on taking them as long as a baseline does.
  bool converged() const;

  void report(Measurement& measurement) const;

 private:
  struct Series {
    std::optional<Timing> timing() const;

    std::vector<int64_t> samples_ns;
    std::vector<uint32_t> throttled;
    SampleInfo info;
    bool in_last_turn = false;
  };

  const Series& main_series() const { return gated_ ? device_ : call_; }

  SamplingLimits limits_;
  Series device_;
  Series call_;
  bool gated_ = true;
  double seconds_used_ = 0;
};

}  // namespace wf
