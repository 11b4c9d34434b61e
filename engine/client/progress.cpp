#include "engine/client/progress.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/text/units.hpp"

namespace wf {
namespace {

/// Roughly the seconds that a point takes: its samples, and filling its input three times. Only
/// the proportions matter, since the time actually spent scales them.
double work_of(const Case& point) {
  const double gigabytes = static_cast<double>(point.bytes()) / 1e9;
  const bool on_device = point.memory != Memory::host && !crosses_bus(point.memory);
  return 0.02 + (on_device ? 0.3 * gigabytes : std::min(0.25, 30 * gigabytes) + 2 * gigabytes);
}

}  // namespace

std::string describe(const Progress& progress) {
  std::string text = fmt::format("{} at {}, {} of {}", progress.current.kernel,
                                 format_count(progress.current.n), progress.done, progress.total);
  if (const auto left = progress.seconds_left) {
    text += *left < 120 ? fmt::format(", about {:.0f} s left", std::ceil(*left))
                        : fmt::format(", about {:.0f} min left", *left / 60);
  }
  return text;
}

Forecast::Forecast(std::span<const Case> cases) {
  for (const Case& point : cases) {
    work_left_ += work_of(point);
  }
}

void Forecast::finished(const Measurement& measurement) {
  const double work = work_of(measurement.point);
  work_left_ -= work;
  work_done_ += measurement.status == Status::skipped ? 0 : work;
}

std::optional<double> Forecast::seconds_left(double seconds_spent) const {
  if (work_done_ == 0) {
    return std::nullopt;
  }
  // Adding to both sides keeps the first points, which pay for starting up, from setting the rate.
  constexpr double assumed = 2;
  return std::max(work_left_, 0.0) * (seconds_spent + assumed) / (work_done_ + assumed);
}

}  // namespace wf
