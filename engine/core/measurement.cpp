#include "engine/core/measurement.hpp"

namespace wf {
namespace {

/// A reported rate belongs to the point's own time, and is scaled to any other.
std::optional<double> reported(const Measurement& m, std::optional<double> per_s, double seconds) {
  const auto& timing = m.timing(m.best_clock());
  return per_s && timing ? std::optional(*per_s / 1e9 * (timing->median_s() / seconds))
                         : std::nullopt;
}

}  // namespace

Measurement unmeasured(const Case& point, Status status, std::string reason) {
  return {.point = point, .status = status, .note = std::move(reason)};
}

double bandwidth_gb_s(const Case& point, double seconds) {
  return static_cast<double>(point.bytes()) / seconds / 1e9;
}

double throughput_gelem_s(const Case& point, double seconds) {
  return static_cast<double>(point.n) / seconds / 1e9;
}

std::optional<double> bandwidth_gb_s(const Measurement& m, double seconds) {
  return m.imported ? reported(m, m.imported->bytes_per_s, seconds)
                    : bandwidth_gb_s(m.point, seconds);
}

std::optional<double> throughput_gelem_s(const Measurement& m, double seconds) {
  return m.imported ? reported(m, m.imported->items_per_s, seconds)
                    : throughput_gelem_s(m.point, seconds);
}

std::string_view status_word(const Measurement& m) {
  return m.imported && m.status == Status::ok ? "unchecked" : id_of(m.status);
}

std::string_view clock_word(const Measurement& m, Clock clock) {
  if (m.imported && m.imported->tool == Tool::google_benchmark) {
    return clock == Clock::device ? "manual" : "real";
  }
  return id_of(clock);
}

std::vector<Coordinate> coordinates_of(const Measurement& m) {
  std::vector<Coordinate> coordinates = coordinates_of(m.point);
  if (m.imported && !m.imported->device.empty()) {
    coordinates.push_back({"Device", m.imported->device});
  }
  return coordinates;
}

std::optional<Speedup> speedup(const Measurement& point, const Measurement& baseline,
                               Clock preferred) {
  const Clock clock = point.device_time && baseline.device_time ? preferred : Clock::call;
  if (point.status != Status::ok || baseline.status != Status::ok || !point.timing(clock) ||
      !baseline.timing(clock)) {
    return std::nullopt;
  }
  return Speedup{baseline.timing(clock)->median_s() / point.timing(clock)->median_s(), clock};
}

}  // namespace wf
