#include "engine/analysis/interval.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace wf {
namespace {

constexpr double z_95 = 1.96;

/// With fewer samples, even their whole range holds the median less often than 95 times in 100.
constexpr size_t least_for_ranks = 6;

/// Student's two-sided 95% factor for that many samples, of which there are at least two.
double student(uint64_t count) {
  constexpr std::array few = {12.71, 4.31, 3.19, 2.78, 2.58};
  return count - 2 < few.size() ? few[count - 2] : z_95 + 3 / static_cast<double>(count - 1);
}

void centre(std::vector<double>& values) {
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) {
    value -= mean;
  }
}

double lagged_product(const std::vector<double>& values, size_t lag) {
  return std::inner_product(values.begin() + static_cast<ptrdiff_t>(lag), values.end(),
                            values.begin(), 0.0);
}

/// How many neighbouring samples tell as much as one independent one. Only a sample's side of the
/// median counts, so neither outliers nor ties disturb it.
double correlation_length(const std::vector<double>& samples, double median) {
  constexpr size_t longest_lag = 200;
  std::vector<double> sides(samples.size());
  std::ranges::transform(samples, sides.begin(), [median](double sample) {
    return static_cast<double>(sample > median) - static_cast<double>(sample < median);
  });
  centre(sides);
  const double variance = lagged_product(sides, 0);
  double length = 1;
  for (size_t lag = 1; variance > 0 && lag <= std::min(sides.size() / 2, longest_lag); ++lag) {
    const double correlation = lagged_product(sides, lag) / variance;
    if (correlation <= 0) {
      break;
    }
    length += 2 * correlation;
  }
  return length;
}

/// The count of samples below the true median is binomial, whatever their distribution.
Interval by_ranks(std::vector<double> samples, double median) {
  const auto count = static_cast<double>(samples.size());
  const double reach = z_95 * std::sqrt(count * correlation_length(samples, median)) / 2;
  const auto outside = static_cast<size_t>(std::max(count / 2 - reach - 1, 0.0));
  std::ranges::sort(samples);
  return {samples[outside], samples[samples.size() - 1 - outside]};
}

Interval around(double median, double log_reach) {
  return {median * std::exp(-log_reach), median * std::exp(log_reach)};
}

Interval by_student(std::vector<double> samples, double median) {
  for (double& sample : samples) {
    sample = std::log(std::max(sample / median, 1e-3));
  }
  centre(samples);
  const auto count = static_cast<double>(samples.size());
  const double deviation = std::sqrt(lagged_product(samples, 0) / (count - 1));
  return around(median, student(samples.size()) * deviation / std::sqrt(count));
}

/// The logarithm of a quotient of at least 1, kept finite whatever a file holds.
double log_gap(double larger, double smaller) {
  constexpr double widest = 1000;
  return std::log(smaller * widest > larger ? larger / smaller : widest);
}

}  // namespace

std::optional<Interval> median_interval(const Timing& timing) {
  std::vector<double> samples = timing.samples_s();
  const uint64_t count = timing.sample_count().value_or(0);
  if (samples.size() >= least_for_ranks) {
    return by_ranks(std::move(samples), timing.median_s());
  }
  if (samples.size() > 1) {
    return by_student(std::move(samples), timing.median_s());
  }
  if (count < 2 || !std::isfinite(timing.noise())) {
    return std::nullopt;
  }
  // A summary hides the order of its samples, so four of them are taken to be worth one.
  return around(timing.median_s(), 2 * student(count) * timing.noise());
}

std::optional<Interval> ratio_interval(const Timing& before, const Timing& after, Drift drift) {
  const auto first = median_interval(before);
  const auto second = median_interval(after);
  if (!first || !second) {
    return std::nullopt;
  }
  const double from = before.median_s();
  const double to = after.median_s();
  // The two medians err independently. The drift is a bound, and so it is added whole.
  const double slack = std::log1p(drift.share + drift.seconds / std::min(from, to));
  const double down = std::hypot(log_gap(to, second->low), log_gap(first->high, from));
  const double up = std::hypot(log_gap(second->high, to), log_gap(from, first->low));
  return Interval{to / from * std::exp(-down - slack), to / from * std::exp(up + slack)};
}

}  // namespace wf
