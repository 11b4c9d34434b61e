#include "engine/import/imported_run.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/core/axis_values.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/limits.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

struct Device {
  uint64_t place = 0;  // among those that the rows use
  GpuInfo gpu;
  std::string label;  // empty if it is the only one
};

std::string without_maker(const GpuInfo& gpu) {
  return hardware_name({.gpu = gpu});
}

std::map<uint64_t, Device> devices_used(const std::vector<ImportedRow>& rows,
                                        const std::map<uint64_t, GpuInfo>& gpus) {
  std::map<uint64_t, Device> devices;
  for (const ImportedRow& row : rows) {
    devices.try_emplace(row.device);
  }
  std::map<std::string, size_t> namesakes;
  uint64_t place = 0;
  for (auto& [number, device] : devices) {
    device.place = place++;
    device.gpu = gpus.contains(number) ? gpus.at(number) : GpuInfo();
    ++namesakes[without_maker(device.gpu)];
  }
  for (auto& [number, device] : devices) {
    if (devices.size() > 1) {
      device.label = without_maker(device.gpu);
      if (device.label.empty() || namesakes[device.label] > 1) {
        append(device.label, " ", fmt::format("#{}", number));
      }
    }
  }
  return devices;
}

/// Several GPUs have no one set of limits, so they share only a name.
std::optional<GpuInfo> gpu_of(const std::map<uint64_t, Device>& devices) {
  std::set<std::string> seen;
  const std::string names = join(devices, " and ", [&](const auto& entry) {
    const std::string name = without_maker(entry.second.gpu);
    return seen.insert(name).second ? name : "";
  });
  if (names.empty()) {
    return std::nullopt;
  }
  return seen.size() == 1 ? devices.begin()->second.gpu : GpuInfo{.name = names};
}

Measurement measurement_of(Tool tool, const ImportedRow& row, const Device& device) {
  Measurement m{.point = imported_case(row.name.empty() ? "unnamed" : row.name,
                                       {row.coordinates, device.place, device.label}),
                .status = row.status,
                .note = row.note};
  Imported imported{.tool = tool};
  const bool only_a_rate = tool == Tool::table && if_real(row.bytes_per_s);
  if (m.status == Status::ok && !row.device_time && !row.call_time && !only_a_rate) {
    m.status = Status::skipped;
    append(m.note, "; ",
           fmt::format("{} gave no time", tool == Tool::table ? "the table" : title_of(tool)));
  }
  if (m.status == Status::ok) {
    if (row.device_time) {
      m.device_time = Timing::from_summary(*row.device_time);
    }
    if (row.call_time) {
      m.call_time = Timing::from_summary(*row.call_time);
    }
    imported.bytes_per_s = if_real(row.bytes_per_s);
    imported.items_per_s = if_real(row.items_per_s);
    m.peak_gb_s =
        imported.bytes_per_s && m.device_time ? if_real(device.gpu.peak_gb_s) : std::nullopt;
  }
  m.imported = SharedOptional(imported);
  return m;
}

}  // namespace

void remark(Run& run, std::string text) {
  constexpr size_t most = 8;
  if (run.remarks.size() < most && std::ranges::find(run.remarks, text) == run.remarks.end()) {
    run.remarks.push_back(std::move(text));
  }
}

void require_room(size_t points) {
  if (points >= max_points_per_file) {
    throw InputError(fmt::format("it has more than the {} points allowed", max_points_per_file));
  }
}

Run imported_run(Tool tool, std::vector<ImportedRow> rows,
                 const std::map<uint64_t, GpuInfo>& gpus) {
  if (rows.empty()) {
    throw InputError(fmt::format("it is a file of {} with no results", title_of(tool)));
  }
  const std::map<uint64_t, Device> devices = devices_used(rows, gpus);
  Run run{.origin = Origin::imported, .gpu = gpu_of(devices)};
  run.imported_from = title_of(tool);
  std::map<Case, size_t> copies;
  for (ImportedRow& row : rows) {
    require_room(run.points.size());
    if (row.coordinates.size() > max_axes) {
      throw InputError(fmt::format("{} has more than {} axes", quote(row.name), max_axes));
    }
    Measurement m = measurement_of(tool, row, devices.at(row.device));
    for (size_t copy = 0; (copy = ++copies[m.point]) > 1;) {
      row.coordinates.push_back({"copy", fmt::format("#{}", copy)});
      m = measurement_of(tool, row, devices.at(row.device));
      remark(run, "Some benchmarks are in the file more than once; the axis 'copy' marks them.");
    }
    run.points.push_back(std::move(m));
  }
  return run;
}

void normalise_nvbench_axes(std::vector<Coordinate>& coordinates) {
  for (auto& [axis, value] : coordinates) {
    const auto number = number_in(value);
    if (number && value.find_first_of(".eE") != std::string::npos) {
      value = fmt::format("{:.15g}", *number);
    }
  }
  std::ranges::stable_sort(coordinates, {}, &Coordinate::axis);
}

}  // namespace wf
