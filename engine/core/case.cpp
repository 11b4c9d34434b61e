#include "engine/core/case.hpp"

#include <fmt/core.h>

#include "engine/core/imported.hpp"
#include "engine/text/text.hpp"
#include "engine/text/units.hpp"

namespace wf {

std::optional<uint64_t> setting_number(const Case& point, Setting setting) {
  if (is_imported(point)) {
    return setting == Setting::n && point.n > 0 ? std::optional(point.n) : std::nullopt;
  }
  switch (setting) {
    case Setting::n:
      return point.n;
    case Setting::seed:
      return point.seed;
    case Setting::offset:
      return point.offset;
    case Setting::block:
      return point.block == 0 ? std::nullopt : std::optional(point.block);
    case Setting::chunk:
      return point.chunk_bytes == 0 ? std::nullopt : std::optional(point.chunk_bytes);
    default:
      return std::nullopt;
  }
}

std::string setting_text(const Case& point, Setting setting) {
  if (is_imported(point) && setting != Setting::kernel && setting != Setting::n) {
    return {};
  }
  switch (setting) {
    case Setting::kernel:
      return point.kernel;
    case Setting::op:
      return std::string(id_of(point.op));
    case Setting::type:
      return std::string(id_of(point.type));
    case Setting::memory:
      return std::string(id_of(point.memory));
    case Setting::pattern:
      return std::string(id_of(point.pattern));
    case Setting::accumulate:
      return std::string(id_of(point.accumulate));
    case Setting::cache:
      return std::string(id_of(point.cache));
    default:
      break;
  }
  const auto number = setting_number(point, setting);
  if (!number) {
    return {};
  }
  return setting == Setting::n || setting == Setting::chunk ? format_count(*number)
                                                            : std::to_string(*number);
}

std::string describe(const Case& point) {
  if (is_imported(point)) {
    std::string text = point.kernel;
    append(text, ", ", describe(coordinates_of(point)));
    append(text, ", ", device_of(point) > 0 ? fmt::format("device {}", device_of(point)) : "");
    return text;
  }
  return fmt::format("{}, {} of {} {} in {} memory", point.kernel, id_of(point.op),
                     format_count(point.n), id_of(point.type), id_of(point.memory));
}

}  // namespace wf
