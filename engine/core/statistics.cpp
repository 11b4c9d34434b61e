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

struct Moments {
  double mean = 0;
  double variance = 0;
  double count = 0;
};

/// In nanoseconds. A little more than a tick, since ticks need not be whole nanoseconds.
Moments near_quartiles(const Timing& timing) {
  const double reach = 1.1 * static_cast<double>(timing.info().tick_ns);
  Moments moments;
  for (const int64_t nanoseconds : timing.samples_ns()) {
    const auto sample = static_cast<double>(nanoseconds);
    if (sample >= timing.lower_quartile_s() * 1e9 - reach &&
        sample <= timing.upper_quartile_s() * 1e9 + reach) {
      const double step = sample - moments.mean;
      moments.mean += step / ++moments.count;
      moments.variance += (step * (sample - moments.mean) - moments.variance) / moments.count;
    }
  }
  return moments;
}

}  // namespace

Summary summarise(std::vector<double> repetitions_s) {
  const std::vector<double> sorted = in_order(repetitions_s);
  return {.seconds = quantile(sorted, 0.5),
          .quartiles = Quartiles{quantile(sorted, 0.25), quantile(sorted, 0.75)},
          .count = sorted.size(),
          .repetitions_s = std::move(repetitions_s)};
}

Timing::Timing(std::vector<int64_t> samples_ns, std::vector<uint32_t> throttled, SampleInfo info)
    : samples_ns_(std::move(samples_ns)), throttled_(std::move(throttled)), info_(std::move(info)) {
  const std::vector<int64_t> sorted = in_order(samples_ns_);
  lower_quartile_s_ = quantile(sorted, 0.25) / 1e9;
  median_s_ = quantile(sorted, 0.5) / 1e9;
  upper_quartile_s_ = quantile(sorted, 0.75) / 1e9;
  if (has_coarse_tick()) {
    median_s_ = near_quartiles(*this).mean / 1e9;
    lower_quartile_s_ = std::min(lower_quartile_s_, median_s_);
    upper_quartile_s_ = std::max(upper_quartile_s_, median_s_);
  }
}

bool Timing::has_coarse_tick() const {
  const double tick_s = static_cast<double>(info_.tick_ns) / 1e9;
  // Samples that spread over many ticks have a good median anyway.
  return tick_s > 0.01 * upper_quartile_s_ && upper_quartile_s_ - lower_quartile_s_ < 2.5 * tick_s;
}

std::vector<Timing> Timing::by_process() const {
  if (info_.processes.empty()) {
    return {*this};
  }
  std::vector<Timing> parts;
  parts.reserve(info_.processes.size());
  auto first = samples_ns_.begin();
  for (const uint32_t count : info_.processes) {
    parts.push_back(Timing({first, first + count}, {}, {.tick_ns = info_.tick_ns}));
    first += count;
  }
  return parts;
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

std::optional<uint64_t> Timing::contended_count() const {
  return summary_ ? summary_->contended : info_.contended;
}

bool Timing::contended() const {
  return contended_count().value_or(0) > sample_count().value_or(0) / 4;
}

std::optional<double> Timing::spread() const {
  return has_quartiles() ? std::optional((upper_quartile_s_ - lower_quartile_s_) / median_s_)
                         : std::nullopt;
}

double Timing::noise() const {
  if (has_coarse_tick()) {
    // Samples that are all equal still leave room for one that is a tick away.
    const Moments moments = near_quartiles(*this);
    const auto tick = static_cast<double>(info_.tick_ns);
    return std::sqrt((moments.variance + tick * tick / moments.count) / moments.count) /
           moments.mean;
  }
  // For normal noise, sigma is the range over 1.349, and the median's error 1.253 sigma / sqrt(k).
  const double sigma = has_quartiles() ? *spread() / 1.349 : deviation().value_or(HUGE_VAL);
  const auto count = static_cast<double>(sample_count().value_or(0));
  return count > 0 ? (is_mean() ? 1 : 1.253) * sigma / std::sqrt(count) : HUGE_VAL;
}

}  // namespace wf
