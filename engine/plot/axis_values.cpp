#include "engine/plot/axis_values.hpp"

#include <algorithm>

#include "engine/core/catalogue.hpp"

namespace wf {

bool applies(const Case& point, Setting setting) {
  if (is_imported(point)) {
    return setting == Setting::kernel || (setting == Setting::n && point.n > 0);
  }
  switch (setting) {
    case Setting::block:
      return point.block != 0;
    case Setting::chunk:
      return point.chunk_bytes != 0;
    case Setting::memory:
      return point.memory != Memory::host;
    default:
      return true;
  }
}

uint64_t rank_of(const Case& point, Setting setting) {
  switch (setting) {
    case Setting::kernel: {
      const KernelInfo* info = find_kernel(point.kernel);
      return info != nullptr ? info - catalogue().data() : catalogue().size();
    }
    case Setting::op:
      return static_cast<uint64_t>(point.op);
    case Setting::type:
      return static_cast<uint64_t>(point.type);
    case Setting::memory:
      return static_cast<uint64_t>(point.memory);
    case Setting::pattern:
      return static_cast<uint64_t>(point.pattern);
    case Setting::accumulate:
      return static_cast<uint64_t>(point.accumulate);
    case Setting::cache:
      return static_cast<uint64_t>(point.cache);
    default:
      return setting_number(point, setting).value_or(0);
  }
}

Case without(Case point, Setting setting) {
  if (is_imported(point) && setting != Setting::kernel) {
    std::vector<Coordinate> others = coordinates_of(point);
    const std::string size = setting == Setting::n ? size_axis(others) : "";
    std::erase_if(others, [&](const Coordinate& c) { return c.axis == size; });
    return imported_case(point.kernel, others, device_of(point));
  }
  switch (setting) {
    case Setting::kernel:
      // Whether there is a block or chunk size depends on the kernel, so they go with it.
      return {point.input(), {}, 0, 0, point.cache};
    case Setting::op:
      point.op = {};
      break;
    case Setting::type:
      point.type = {};
      break;
    case Setting::memory:
      point.memory = {};
      break;
    case Setting::n:
      point.n = 0;
      break;
    case Setting::pattern:
      point.pattern = {};
      point.source.clear();
      break;
    case Setting::seed:
      point.seed = 0;
      break;
    case Setting::block:
      point.block = 0;
      break;
    case Setting::offset:
      point.offset = 0;
      break;
    case Setting::accumulate:
      point.accumulate = {};
      break;
    case Setting::cache:
      point.cache = {};
      break;
    case Setting::chunk:
      point.chunk_bytes = 0;
      break;
  }
  return point;
}

bool passes(const Case& point, const Filter& filter) {
  return std::ranges::all_of(filter, [&](const auto& entry) {
    const auto& [setting, wanted] = entry;
    return wanted.empty() || !applies(point, setting) ||
           std::ranges::find(wanted, setting_text(point, setting)) != wanted.end();
  });
}

bool passes(const Measurement& m, const AxisFilter& filter) {
  return !m.imported || std::ranges::all_of(filter, [&](const auto& entry) {
    const auto& [axis, wanted] = entry;
    const auto value = value_on(m, axis);
    return wanted.empty() || !value || std::ranges::find(wanted, *value) != wanted.end();
  });
}

AxisValues::AxisValues(std::span<const Source> points) {
  PointList imported;
  for (const Source& source : points) {
    const Measurement& m = *source.measurement;
    has_two_clocks_ = has_two_clocks_ || !m.imported || (m.device_time && m.call_time);
    if (m.imported) {
      imported.push_back(&m);
    }
  }
  has_imported_ = !imported.empty();
  axes_ = axes_of(imported);
  for (const Setting setting : every<Setting>()) {
    // The name tells apart kernels that this version does not know, which share one rank.
    std::map<std::pair<uint64_t, std::string_view>, const Case*> examples;
    for (const Source& source : points) {
      const Case& point = source.measurement->point;
      if ((setting == Setting::memory && !source.measurement->imported) ||
          applies(point, setting)) {
        const auto name = setting == Setting::kernel ? point.kernel : std::string_view();
        examples.try_emplace({rank_of(point, setting), name}, &point);
      }
    }
    for (const auto& [key, point] : examples) {
      values_[static_cast<size_t>(setting)].push_back(setting_text(*point, setting));
      if (setting == Setting::n) {
        sizes_.push_back(point->n);
      }
    }
  }
}

bool AxisValues::has(Setting setting, const std::string& value) const {
  return std::ranges::find(values(setting), value) != values(setting).end();
}

bool AxisValues::varies(Setting setting) const {
  const bool with_cpu = setting == Setting::memory && has(setting, "host");
  return values(setting).size() > (with_cpu ? 2U : 1U);
}

}  // namespace wf
