// Cases and measurements as JSON.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/core/axes.hpp"
#include "engine/core/counters.hpp"
#include "engine/formats/model_json.hpp"
#include "engine/text/units.hpp"

namespace wf {

template <>
inline constexpr auto json_members<UserOperator> =
    std::tuple{JsonMember{"source", &UserOperator::source, Presence::required},
               JsonMember{"value_bytes", &UserOperator::value_bytes, Presence::omitted},
               JsonMember{"result", &UserOperator::result}};

template <>
inline constexpr auto json_members<FreeMemory> =
    std::tuple{JsonMember{"before", &FreeMemory::before, Presence::required},
               JsonMember{"during", &FreeMemory::during, Presence::required},
               JsonMember{"after", &FreeMemory::after, Presence::required}};

template <>
inline constexpr auto json_members<ResourceUsage> =
    std::tuple{JsonMember{"registers", &ResourceUsage::registers},
               JsonMember{"shared_bytes", &ResourceUsage::shared_bytes},
               JsonMember{"occupancy", &ResourceUsage::occupancy},
               JsonMember{"launches", &ResourceUsage::launches},
               JsonMember{"grid", &ResourceUsage::grid, Presence::omitted},
               JsonMember{"block", &ResourceUsage::block, Presence::omitted}};

template <>
inline constexpr auto json_members<GpuClocks> =
    std::tuple{JsonMember{"sm", &GpuClocks::sm_mhz, Presence::required},
               JsonMember{"memory", &GpuClocks::memory_mhz, Presence::required}};

namespace {

/// For figures that are worked out from others, or whose further digits mean nothing.
JsonText rounded(double figure) {
  return std::isfinite(figure) ? JsonText{format_rounded(figure)} : to_json(figure);
}

JsonObject case_members(const Case& point) {
  static const Case assumed;
  JsonObject json;
  for (const Axis& axis : built_in_axes()) {
    if (const Value value = axis.field.get(point);
        axis.required || value != axis.field.get(assumed)) {
      json.add(axis.id, value_to_json(value));
    }
    if (axis == pattern_axis()) {
      json.add_unless("source", point.source);
    }
  }
  if (point.user_operator) {
    json.add("operator_code", *point.user_operator);
  }
  return json;
}

struct TimingKeys {
  std::string_view samples;
  std::string_view throttled;
  std::string_view summary;
  std::string_view tick;
  std::string_view contended;
  std::string_view processes;
};
constexpr TimingKeys device_keys{"device_ns",      "device_throttled", "device_summary",
                                 "device_tick_ns", "device_contended", "device_processes"};
constexpr TimingKeys call_keys{"call_ns",      "call_throttled", "call_summary",
                               "call_tick_ns", "call_contended", "call_processes"};

void add_timing(JsonObject& json, TimingKeys keys, const std::optional<Timing>& timing) {
  if (timing && timing->summary()) {
    json.add(keys.summary, to_json(*timing->summary()));
  } else if (timing) {
    json.add(keys.samples, timing->samples_ns())
        .add_unless(keys.throttled, timing->throttled())
        .add_unless(keys.tick, timing->info().tick_ns)
        .add_unless(keys.contended, timing->info().contended)
        .add_unless(keys.processes, timing->info().processes);
  }
}

SampleInfo read_sample_info(Json json, TimingKeys keys, size_t samples) {
  SampleInfo info;
  json.read(keys.tick, info.tick_ns);
  if (const auto contended = json.find(keys.contended)) {
    info.contended = contended->count(samples);
  }
  info.processes = read_list(json, keys.processes,
                             [&](Json item) { return static_cast<uint32_t>(item.count(samples)); });
  const uint64_t total = std::accumulate(info.processes.begin(), info.processes.end(), uint64_t{0});
  if (!info.processes.empty() && (total != samples || std::ranges::count(info.processes, 0U) > 0)) {
    json[keys.processes].must_be("counts above zero that add up to the number of samples");
  }
  return info;
}

std::optional<Timing> read_timing(Json json, TimingKeys keys) {
  std::vector<int64_t> samples = read_list(json, keys.samples, [](Json item) {
    const uint64_t nanoseconds = item.count(max_count);
    if (nanoseconds == 0) {
      item.must_be("nanoseconds above zero");
    }
    return static_cast<int64_t>(nanoseconds);
  });
  if (samples.empty()) {
    const auto summary = json.find(keys.summary);
    return summary ? std::optional(Timing::from_summary(summary->as<Summary>())) : std::nullopt;
  }
  std::vector<uint32_t> throttled = read_list(json, keys.throttled, [&](Json item) {
    return static_cast<uint32_t>(item.count(samples.size() - 1));
  });
  SampleInfo info = read_sample_info(json, keys, samples.size());
  return Timing(std::move(samples), std::move(throttled), std::move(info));
}

/// For people and scripts. Readers work these out again from the samples.
void add_figures(JsonObject& json, const Measurement& measurement) {
  if (const auto& timing = measurement.timing(measurement.best_clock())) {
    json.add("time_s", rounded(timing->median_s()));
  }
  for (const MetricInfo& metric : EnumTable<Metric>::rows) {
    if (const auto figure = metric.in_json ? metric_of(measurement, metric.value) : std::nullopt) {
      json.add(metric.csv_column, rounded(*figure));
    }
  }
  json.add("limited_by", limited_by(measurement));
  if (measurement.call_time) {
    json.add("call_time_s", rounded(measurement.call_time->median_s()));
  }
}

void add_details(JsonObject& json, const Measurement& measurement) {
  if (measurement.phases) {
    JsonObject phases;
    for (const Phase phase : every<Phase>()) {
      phases.add_unless(id_of(phase), (*measurement.phases)[phase]);
    }
    json.add("phases_s", phases.finish());
  }
  if (!measurement.counters.empty()) {
    JsonObject counters;
    for (const auto& [metric, value] : measurement.counters) {
      counters.add(info_of(metric).csv_column, value);
    }
    json.add("counters", counters.finish());
  }
  json.add("card_free_bytes", measurement.device_free)
      .add("clocks_mhz", measurement.clocks)
      .add("footprint", measurement.usage)
      .add_unless("round", measurement.round)
      .add_unless("versions", measurement.versions);
}

void read_details(Json json, Measurement& measurement) {
  if (const auto member = json.find("phases_s")) {
    Phases& phases = measurement.phases.emplace();
    for (const Phase phase : every<Phase>()) {
      member->read_amount(id_of(phase), phases[phase]);
    }
  }
  if (const auto counters = json.find("counters")) {
    for (const MetricInfo& metric : counter_metrics()) {
      if (counters->find(metric.csv_column)) {
        counters->read_amount(metric.csv_column, measurement.counters[metric.value]);
      }
    }
  }
  json.read("card_free_bytes", measurement.device_free);
  json.read("clocks_mhz", measurement.clocks);
  json.read("footprint", measurement.usage);
  json.read("round", measurement.round);
  json.read("versions", measurement.versions);
}

}  // namespace

JsonText to_json(const Case& point) {
  return case_members(point).finish();
}

void read_json(Json json, Case& point) {
  for (const Axis& axis : built_in_axes()) {
    if (const auto member = axis.required ? json[axis.id] : json.find(axis.id)) {
      axis.field.set(point,
                     axis.is_count() ? Value(member->count(axis.most_in_file())) : member->text());
    }
  }
  json.read("source", point.source);
  if (const auto code = json.find("operator_code")) {
    UserOperator user{json["operator"].text()};
    read_json(*code, user);
    point.user_operator = SharedOptional(std::move(user));
  }
}

JsonText to_json(const Measurement& measurement) {
  JsonObject json =
      measurement.imported ? imported_members(measurement) : case_members(measurement.point);
  json.add("status", measurement.status).add_unless("note", measurement.note);
  for (const auto& [key, value] :
       {std::pair{"result", &measurement.result}, {"expected", &measurement.expected}}) {
    if (!std::holds_alternative<std::monostate>(*value)) {
      json.add(key, value_to_json(*value));
    }
  }
  json.add("rel_error", measurement.rel_error);
  add_figures(json, measurement);
  json.add("peak_gb_s", measurement.peak_gb_s).add_unless("cached", measurement.cached);
  add_details(json, measurement);
  add_timing(json, device_keys, measurement.device_time);
  add_timing(json, call_keys, measurement.call_time);
  return json.finish();
}

void read_json(Json json, Measurement& measurement) {
  if (json.find("tool")) {
    read_imported(json, measurement);
  } else {
    read_json(json, measurement.point);
  }
  measurement.status = json["status"].as<Status>();
  json.read("note", measurement.note);
  json.read("result", measurement.result);
  json.read("expected", measurement.expected);
  json.read("rel_error", measurement.rel_error);
  double peak = 0;
  json.read_amount("peak_gb_s", peak);
  measurement.peak_gb_s = peak > 0 ? std::optional(peak) : std::nullopt;
  json.read("cached", measurement.cached);
  read_details(json, measurement);
  measurement.device_time = read_timing(json, device_keys);
  measurement.call_time = read_timing(json, call_keys);
}

}  // namespace wf
