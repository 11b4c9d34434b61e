// Cases and measurements as JSON.
#include <cmath>

#include "engine/formats/imported_json.hpp"
#include "engine/formats/model_json.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

/// For figures that are worked out from others, or whose further digits mean nothing.
JsonText rounded(double figure) {
  return std::isfinite(figure) ? JsonText{format_rounded(figure)} : to_json(figure);
}

JsonObject case_members(const Case& point) {
  static const Case assumed;
  JsonObject json;
  json.add("kernel", point.kernel)
      .add("op", point.op)
      .add("type", point.type)
      .add("memory", point.memory)
      .add("n", point.n)
      .add_unless("pattern", point.pattern, assumed.pattern)
      .add_unless("source", point.source)
      .add_unless("seed", point.seed, assumed.seed)
      .add_unless("block", point.block)
      .add_unless("offset", point.offset)
      .add_unless("accumulate", point.accumulate, assumed.accumulate)
      .add_unless("cache", point.cache, assumed.cache)
      .add_unless("chunk", point.chunk_bytes);
  return json;
}

struct TimingKeys {
  std::string_view samples;
  std::string_view throttled;
  std::string_view summary;
};
constexpr TimingKeys device_keys{"device_ns", "device_throttled", "device_summary"};
constexpr TimingKeys call_keys{"call_ns", "call_throttled", "call_summary"};

void add_timing(JsonObject& json, TimingKeys keys, const std::optional<Timing>& timing) {
  if (timing && timing->summary()) {
    json.add(keys.summary, to_json(*timing->summary()));
  } else if (timing) {
    json.add(keys.samples, timing->samples_ns()).add_unless(keys.throttled, timing->throttled());
  }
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
    return summary ? std::optional(Timing::from_summary(read_summary(*summary))) : std::nullopt;
  }
  std::vector<uint32_t> throttled = read_list(json, keys.throttled, [&](Json item) {
    return static_cast<uint32_t>(item.count(samples.size() - 1));
  });
  return Timing(std::move(samples), std::move(throttled));
}

/// For people and scripts. Readers work these out again from the samples.
void add_figures(JsonObject& json, const Measurement& measurement) {
  if (const auto& timing = measurement.timing(measurement.best_clock())) {
    const double seconds = timing->median_s();
    json.add("time_s", rounded(seconds));
    if (const auto bandwidth = bandwidth_gb_s(measurement, seconds)) {
      json.add("bandwidth_gb_s", rounded(*bandwidth));
    }
    if (const auto throughput = throughput_gelem_s(measurement, seconds)) {
      json.add("throughput_gelem_s", rounded(*throughput));
    }
  }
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
  if (const auto& free = measurement.device_free) {
    json.add("card_free_bytes", JsonObject()
                                    .add("before", free->before)
                                    .add("during", free->during)
                                    .add("after", free->after)
                                    .finish());
  }
  if (const auto& usage = measurement.usage) {
    json.add("footprint", JsonObject()
                              .add("registers", usage->registers)
                              .add("shared_bytes", usage->shared_bytes)
                              .add("occupancy", usage->occupancy)
                              .add("launches", usage->launches)
                              .finish());
  }
}

void read_details(Json json, Measurement& measurement) {
  if (const auto member = json.find("phases_s")) {
    Phases& phases = measurement.phases.emplace();
    for (const Phase phase : every<Phase>()) {
      member->read_amount(id_of(phase), phases[phase]);
    }
  }
  if (const auto member = json.find("card_free_bytes")) {
    measurement.device_free = {(*member)["before"].count(), (*member)["during"].count(),
                               (*member)["after"].count()};
  }
  if (const auto member = json.find("footprint")) {
    ResourceUsage& usage = measurement.usage.emplace();
    member->read("registers", usage.registers);
    member->read("shared_bytes", usage.shared_bytes);
    member->read_amount("occupancy", usage.occupancy);
    member->read("launches", usage.launches);
  }
}

}  // namespace

JsonText to_json(const Case& point) {
  return case_members(point).finish();
}

Case read_case(Json json) {
  Case point;
  point.kernel = json["kernel"].text();
  point.op = json["op"].id<Op>();
  point.type = json["type"].id<Type>();
  point.memory = json["memory"].id<Memory>();
  point.n = json["n"].count(max_count);
  json.read("pattern", point.pattern);
  json.read("source", point.source);
  json.read("seed", point.seed);
  json.read("block", point.block);
  if (const auto offset = json.find("offset")) {
    point.offset = offset->count(max_count);
  }
  json.read("accumulate", point.accumulate);
  json.read("cache", point.cache);
  json.read("chunk", point.chunk_bytes);
  if (is_imported(point)) {
    json["source"].must_be("numbers or a path");
  }
  return point;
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

Measurement read_measurement(Json json) {
  Measurement measurement;
  if (json.find("tool")) {
    read_imported(json, measurement);
  } else {
    measurement.point = read_case(json);
  }
  measurement.status = json["status"].id<Status>();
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
  return measurement;
}

}  // namespace wf
