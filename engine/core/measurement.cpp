#include "engine/core/measurement.hpp"

#include <fmt/core.h>

#include "engine/text/text.hpp"

namespace wf {

std::string describe(const ResourceUsage& usage) {
  std::string text = usage.grid != 0 ? fmt::format("{} of {}", counted(usage.grid, "block"),
                                                   counted(usage.block, "thread"))
                                     : "";
  append(text, ", ",
         fmt::format("{}, {:.0f}% occupancy", counted(usage.registers, "register"),
                     100 * usage.occupancy));
  return text;
}

Measurement unmeasured(const Case& point, Status status, std::string reason) {
  return {.point = point, .status = status, .note = std::move(reason)};
}

std::string_view status_word(const Measurement& m) {
  return m.imported && m.status == Status::ok ? "unchecked" : id_of(m.status);
}

std::string_view clock_word(const Measurement& m, Clock clock) {
  if (!m.imported) {
    return id_of(clock);
  }
  const ToolInfo& tool = info_of(m.imported->tool);
  return clock == Clock::device ? tool.device_clock : tool.call_clock;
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
