#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/core/shared_optional.hpp"

namespace wf {

struct Quartiles {
  double lower_s = 0;
  double upper_s = 0;

  bool operator==(const Quartiles&) const = default;
};

/// What a file says of a time whose samples Warpfold did not take.
struct Summary {
  double seconds = 0;  // the median, unless `is_mean`
  bool is_mean = false;
  std::optional<Quartiles> quartiles;
  std::optional<double> deviation;  // the standard deviation over the mean
  std::optional<uint64_t> count;    // of the samples behind it
  std::optional<uint64_t> throttled;
  std::optional<uint64_t> contended;
  std::vector<double> repetitions_s;  // a tool's own samples, which may be finer than nanoseconds

  bool operator==(const Summary&) const = default;
};

/// The median, quartiles and count of at least one repetition.
Summary summarise(std::vector<double> repetitions_s);

/// How samples were taken.
struct SampleInfo {
  uint64_t tick_ns = 0;    // the clock's resolution; 0 if it is fine or unknown
  uint64_t contended = 0;  // how many had to wait for a CPU, or shared the GPU
  /// How many each process took, in order. Empty if one process took them all.
  std::vector<uint32_t> processes;

  bool operator==(const SampleInfo&) const = default;
};

/// The samples of one clock, in the order taken, with their quartiles; or only a summary.
class Timing {
 public:
  /// Needs at least one sample.
  explicit Timing(std::vector<int64_t> samples_ns, std::vector<uint32_t> throttled = {},
                  SampleInfo info = {});
  static Timing from_summary(Summary summary);

  /// Empty for a summary.
  const std::vector<int64_t>& samples_ns() const { return samples_ns_; }
  /// The samples, or a summary's repetitions; empty where it has none.
  std::vector<double> samples_s() const;
  /// The places of the samples during which the GPU held its clocks down. They still count.
  const std::vector<uint32_t>& throttled() const { return throttled_; }
  const SampleInfo& info() const { return info_; }
  const SharedOptional<Summary>& summary() const { return summary_; }

  std::optional<uint64_t> sample_count() const;
  std::optional<uint64_t> throttled_count() const;
  std::optional<uint64_t> contended_count() const;
  /// Whether so many samples were contended that the quartiles cannot be trusted.
  bool contended() const;

  /// The samples of each process. They keep only their tick.
  std::vector<Timing> by_process() const;

  /// Whether the clock ticks too seldom for a plain median, which could be off by half a tick.
  bool has_coarse_tick() const;

  /// The mean, where a summary has no median. With a coarse tick, the mean of the samples within a
  /// tick of the quartiles: a time between two ticks reads as each of them in proportion.
  double median_s() const { return median_s_; }
  bool is_mean() const { return summary_ && summary_->is_mean; }

  /// Without quartiles, both are median_s().
  bool has_quartiles() const { return !summary_ || summary_->quartiles; }
  double lower_quartile_s() const { return lower_quartile_s_; }
  double upper_quartile_s() const { return upper_quartile_s_; }

  /// The interquartile range over the median.
  std::optional<double> spread() const;
  /// The standard deviation over the mean, where a summary gives it.
  std::optional<double> deviation() const { return summary_ ? summary_->deviation : std::nullopt; }
  /// The standard error of median_s() over its value, estimated from the quartiles or the
  /// deviation. Infinite where a summary has neither, or no count.
  double noise() const;

  bool operator==(const Timing&) const = default;

 private:
  Timing() = default;

  std::vector<int64_t> samples_ns_;
  std::vector<uint32_t> throttled_;
  SampleInfo info_;
  SharedOptional<Summary> summary_;
  double median_s_ = 0;
  double lower_quartile_s_ = 0;
  double upper_quartile_s_ = 0;
};

}  // namespace wf
