#include "engine/analysis/interval.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace wf {
namespace {

constexpr double z_95 = 1.96;

/// With fewer samples, even their whole range holds the median less often than 95 times in 100.
constexpr size_t least_for_ranks = 6;

/// Student's two-sided 95% factor for that many samples, of which there are at least two.
double student(uint64_t count) {
  return student_quantile(0.95, count - 1);
}

/// The probability of staying within sqrt(freedom) tan(angle); Abramowitz and Stegun, 26.7.3.
double student_probability(double angle, uint64_t freedom) {
  const bool odd = freedom % 2 == 1;
  double term = odd ? std::cos(angle) : 1;
  double sum = 0;
  for (uint64_t k = odd ? 3 : 2; k <= freedom; k += 2) {
    sum += term;
    term *= std::pow(std::cos(angle), 2) * static_cast<double>(k - 1) / static_cast<double>(k);
  }
  return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

double average(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

void centre(std::vector<double>& values) {
  const double mean = average(values);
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

/// Ranks say nothing between two ticks, and this estimate is a mean.
Interval by_ticks(const Timing& timing) {
  const double length = correlation_length(timing.samples_s(), timing.median_s());
  return around(timing.median_s(),
                student(timing.samples_ns().size()) * timing.noise() * std::sqrt(length));
}

std::vector<double> log_medians(const Timing& timing) {
  std::vector<double> logs;
  for (const Timing& part : timing.by_process()) {
    logs.push_back(std::log(part.median_s()));
  }
  return logs;
}

double variance_of_mean(std::vector<double> logs) {
  if (logs.empty()) {
    return 0;
  }
  centre(logs);
  const auto count = static_cast<double>(logs.size());
  return lagged_product(logs, 0) / (count - 1) / count;
}

void add_scaled(std::vector<double>& sums, const std::vector<double>& terms, double weight) {
  sums.resize(terms.size());
  for (size_t i = 0; i < terms.size(); ++i) {
    sums[i] += weight * terms[i];
  }
}

}  // namespace

double student_quantile(double confidence, uint64_t degrees_of_freedom) {
  constexpr uint64_t as_good_as_normal = 200;
  const uint64_t freedom = std::clamp<uint64_t>(degrees_of_freedom, 1, as_good_as_normal);
  thread_local std::map<std::pair<double, uint64_t>, double> known;
  const auto [found, is_new] = known.try_emplace({confidence, freedom});
  if (is_new) {
    Interval angle{0, std::numbers::pi / 2};
    for (int step = 0; step < 50; ++step) {
      const double middle = (angle.low + angle.high) / 2;
      (student_probability(middle, freedom) < confidence ? angle.low : angle.high) = middle;
    }
    found->second = std::sqrt(static_cast<double>(freedom)) * std::tan(angle.low);
  }
  return found->second;
}

std::optional<Interval> median_interval(const Timing& timing) {
  std::vector<double> samples = timing.samples_s();
  const uint64_t count = timing.sample_count().value_or(0);
  if (samples.size() > 1 && timing.has_coarse_tick()) {
    return by_ticks(timing);
  }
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

double Change::ratio() const {
  return std::exp(log_ratio);
}

Interval Change::interval(double confidence) const {
  double variance = own_error * own_error + shared_error * shared_error;
  double doubt = 0;  // Welch and Satterthwaite's denominator
  for (const std::vector<double>* logs : {&before, &after}) {
    const double part = variance_of_mean(*logs);
    variance += part;
    doubt += logs->empty() ? 0 : part * part / static_cast<double>(logs->size() - 1);
  }
  const double freedom = doubt > 0 ? std::min(variance * variance / doubt, 1e6) : 1e6;
  const double reach =
      student_quantile(confidence, static_cast<uint64_t>(freedom)) * std::sqrt(variance);
  return around(ratio(), std::min(reach, std::log(1000.0)));
}

std::optional<Change> sampled_change(const Timing& before, const Timing& after) {
  Change change{.log_ratio = std::log(after.median_s() / before.median_s())};
  if (std::min(before.info().processes.size(), after.info().processes.size()) >= least_processes) {
    change.before = log_medians(before);
    change.after = log_medians(after);
    // Processes often fall into two groups, between which a median would jump.
    change.log_ratio = average(change.after) - average(change.before);
    return change;
  }
  for (const Timing* timing : {&before, &after}) {
    const auto span = median_interval(*timing);
    if (!span) {
      return std::nullopt;
    }
    change.own_error = std::hypot(change.own_error, log_gap(span->high, span->low) / 2 / z_95);
  }
  return change;
}

Change weighted_sum(std::span<const WeightedChange> terms) {
  const Change& first = *terms.front().change;
  const bool same_processes = std::ranges::all_of(terms, [&](const WeightedChange& term) {
    return term.change->before.size() == first.before.size() &&
           term.change->after.size() == first.after.size();
  });
  Change sum;
  double unaligned = 0;
  for (const auto& [weight, change] : terms) {
    sum.log_ratio += weight * change->log_ratio;
    sum.own_error = std::hypot(sum.own_error, weight * change->own_error);
    sum.shared_error += weight * change->shared_error;
    if (same_processes) {
      add_scaled(sum.before, change->before, weight);
      add_scaled(sum.after, change->after, weight);
    } else {
      unaligned += std::abs(weight) *
                   std::sqrt(variance_of_mean(change->before) + variance_of_mean(change->after));
    }
  }
  sum.shared_error = std::hypot(sum.shared_error, unaligned);
  return sum;
}

}  // namespace wf
