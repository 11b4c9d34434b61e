#include "engine/core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace wf {
namespace {

/// Interpolates between neighbours, as NumPy does by default.
template <class Number>
double quantile(const std::vector<Number>& sorted, double fraction) {
  const double place = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  const size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(static_cast<double>(sorted[below]), static_cast<double>(sorted[above]),
                   place - static_cast<double>(below));
}

template <class Number>
std::vector<Number> in_order(std::vector<Number> samples) {
  if (samples.empty()) {
    throw std::invalid_argument("a timing needs at least one sample");
  }
  std::ranges::sort(samples);
  return samples;
}

}  // namespace

Summary summarise(std::vector<double> repetitions_s) {
  const std::vector<double> sorted = in_order(repetitions_s);
  return {.seconds = quantile(sorted, 0.5),
          .quartiles = Quartiles{quantile(sorted, 0.25), quantile(sorted, 0.75)},
          .count = sorted.size(),
          .repetitions_s = std::move(repetitions_s)};
}

Timing::Timing(std::vector<int64_t> samples_ns, std::vector<uint32_t> throttled)
    : samples_ns_(std::move(samples_ns)), throttled_(std::move(throttled)) {
  const std::vector<int64_t> sorted = in_order(samples_ns_);
  lower_quartile_s_ = quantile(sorted, 0.25) / 1e9;
  median_s_ = quantile(sorted, 0.5) / 1e9;
  upper_quartile_s_ = quantile(sorted, 0.75) / 1e9;
}

Timing Timing::from_summary(Summary summary) {
  const Quartiles ends = summary.quartiles.value_or(Quartiles{summary.seconds, summary.seconds});
  Timing timing;
  timing.lower_quartile_s_ = ends.lower_s;
  timing.median_s_ = summary.seconds;
  timing.upper_quartile_s_ = ends.upper_s;
  timing.summary_ = SharedOptional(std::move(summary));
  return timing;
}

std::vector<double> Timing::samples_s() const {
  if (summary_) {
    return summary_->repetitions_s;
  }
  std::vector<double> seconds(samples_ns_.size());
  std::ranges::transform(samples_ns_, seconds.begin(), [](int64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / 1e9;
  });
  return seconds;
}

std::optional<uint64_t> Timing::sample_count() const {
  return summary_ ? summary_->count : samples_ns_.size();
}

std::optional<uint64_t> Timing::throttled_count() const {
  return summary_ ? summary_->throttled : throttled_.size();
}

std::optional<double> Timing::spread() const {
  return has_quartiles() ? std::optional((upper_quartile_s_ - lower_quartile_s_) / median_s_)
                         : std::nullopt;
}

double Timing::noise() const {
  // For normal noise, sigma is the range over 1.349, and the median's error 1.253 sigma / sqrt(k).
  const double sigma = has_quartiles() ? *spread() / 1.349 : deviation().value_or(HUGE_VAL);
  const auto count = static_cast<double>(sample_count().value_or(0));
  return count > 0 ? (is_mean() ? 1 : 1.253) * sigma / std::sqrt(count) : HUGE_VAL;
}

}  // namespace wf
