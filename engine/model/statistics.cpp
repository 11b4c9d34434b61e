#include "engine/model/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace wf {
namespace {

/// Interpolates between neighbours, as NumPy does by default.
double quantile_s(const std::vector<int64_t>& sorted_ns, double fraction) {
  const double place = fraction * static_cast<double>(sorted_ns.size() - 1);
  const auto below = static_cast<size_t>(place);
  const size_t above = std::min(below + 1, sorted_ns.size() - 1);
  return std::lerp(static_cast<double>(sorted_ns[below]), static_cast<double>(sorted_ns[above]),
                   place - static_cast<double>(below)) /
         1e9;
}

}  // namespace

Timing::Timing(std::vector<int64_t> samples_ns, std::vector<uint32_t> throttled)
    : samples_ns_(std::move(samples_ns)), throttled_(std::move(throttled)) {
  if (samples_ns_.empty()) {
    throw std::invalid_argument("a timing needs at least one sample");
  }
  std::vector<int64_t> sorted = samples_ns_;
  std::ranges::sort(sorted);
  lower_quartile_s_ = quantile_s(sorted, 0.25);
  median_s_ = quantile_s(sorted, 0.5);
  upper_quartile_s_ = quantile_s(sorted, 0.75);
}

double Timing::spread() const {
  return (upper_quartile_s_ - lower_quartile_s_) / median_s_;
}

double Timing::noise() const {
  // For normal noise, sigma is the range over 1.349, and the median's error 1.253 sigma / sqrt(k).
  return 1.253 / 1.349 * spread() / std::sqrt(static_cast<double>(samples_ns_.size()));
}

}  // namespace wf
