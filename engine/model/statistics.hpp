#pragma once

#include <cstdint>
#include <vector>

namespace wf {

/// The samples of one clock, in the order taken, with their quartiles.
class Timing {
 public:
  /// Needs at least one sample.
  explicit Timing(std::vector<int64_t> samples_ns, std::vector<uint32_t> throttled = {});

  const std::vector<int64_t>& samples_ns() const { return samples_ns_; }
  /// The places of the samples during which the card held its clocks down. They still count.
  const std::vector<uint32_t>& throttled() const { return throttled_; }

  double median_s() const { return median_s_; }
  double lower_quartile_s() const { return lower_quartile_s_; }
  double upper_quartile_s() const { return upper_quartile_s_; }

  /// The interquartile range over the median.
  double spread() const;
  /// The standard error of the median over the median, estimated from the quartiles.
  double noise() const;

  bool operator==(const Timing&) const = default;

 private:
  std::vector<int64_t> samples_ns_;
  std::vector<uint32_t> throttled_;
  double median_s_;
  double lower_quartile_s_;
  double upper_quartile_s_;
};

}  // namespace wf
