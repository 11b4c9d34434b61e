// The model's values as JSON, the same in run files, presets and on the pipe. Readers ignore
// members that they do not know. docs/files.md describes the fields.
#pragma once

#include "engine/core/run.hpp"
#include "engine/json/json_members.hpp"
#include "engine/trace/inspection.hpp"

namespace wf {

JsonText to_json(const Case& point);
JsonText to_json(const Measurement& measurement);
JsonText to_json(const Sweep& sweep);
JsonText to_json(const Summary& summary);
JsonText to_json(const Counts& counts, JsonObject json = JsonObject());

void read_json(Json json, Case& point);
void read_json(Json json, Measurement& measurement);
void read_json(Json json, Sweep& sweep);
void read_json(Json json, Summary& summary);
void read_json(Json json, Counts& counts);

/// What stands for the settings in another tool's point.
JsonObject imported_members(const Measurement& m);
/// Sets `point` and `imported`.
void read_imported(Json json, Measurement& m);

template <>
inline constexpr auto json_members<GpuInfo> =
    std::tuple{JsonMember{"name", &GpuInfo::name, Presence::required},
               JsonMember{"compute_capability", &GpuInfo::compute_capability, Presence::omitted},
               JsonMember{"multiprocessors", &GpuInfo::multiprocessors, Presence::omitted},
               JsonMember{"memory_bytes", &GpuInfo::memory_bytes, Presence::omitted},
               JsonMember{"l2_bytes", &GpuInfo::l2_bytes, Presence::omitted},
               JsonMember{"pin_rate_gb_s", &GpuInfo::peak_gb_s, Presence::omitted},
               JsonMember{"has_watchdog", &GpuInfo::has_watchdog},
               JsonMember{"integrated", &GpuInfo::integrated, Presence::omitted}};

template <>
inline constexpr auto json_members<Platform> =
    std::tuple{JsonMember{"program", &Platform::program},
               JsonMember{"cpu", &Platform::cpu},
               JsonMember{"cpu_threads", &Platform::cpu_threads, Presence::omitted},
               JsonMember{"driver", &Platform::driver},
               JsonMember{"toolkit", &Platform::toolkit},
               JsonMember{"cub", &Platform::cub}};

template <>
inline constexpr auto json_members<SamplingLimits> =
    std::tuple{JsonMember{"point_s", &SamplingLimits::point_s},
               JsonMember{"slow_call_s", &SamplingLimits::slow_call_s}};

template <>
inline constexpr auto json_members<Header> =
    std::tuple{JsonMember{"name", &Header::name, Presence::required},
               JsonMember{"text", &Header::text, Presence::required}};

template <>
inline constexpr auto json_members<UserKernel> =
    std::tuple{JsonMember{"id", &UserKernel::id, Presence::required},
               JsonMember{"file_name", &UserKernel::file_name},
               JsonMember{"entry", &UserKernel::entry, Presence::omitted},
               JsonMember{"items_per_thread", &UserKernel::items_per_thread, Presence::omitted},
               JsonMember{"grid", &UserKernel::grid, Presence::omitted},
               JsonMember{"output", &UserKernel::output},
               JsonMember{"shared_bytes", &UserKernel::shared_bytes},
               JsonMember{"padded", &UserKernel::padded, Presence::omitted},
               JsonMember{"block_x", &UserKernel::block_x, Presence::omitted},
               JsonMember{"arguments", &UserKernel::arguments, Presence::omitted},
               JsonMember{"defines", &UserKernel::defines, Presence::omitted},
               JsonMember{"architecture", &UserKernel::architecture, Presence::omitted},
               JsonMember{"tuned", &UserKernel::tuned, Presence::omitted},
               JsonMember{"array", &UserKernel::array},
               JsonMember{"forced", &UserKernel::forced, Presence::omitted},
               JsonMember{"launched", &UserKernel::launched, Presence::omitted},
               JsonMember{"warning", &UserKernel::warning, Presence::omitted},
               JsonMember{"source", &UserKernel::source, Presence::required},
               JsonMember{"headers", &UserKernel::headers, Presence::omitted}};

inline void read_json(Json json, UserKernel& kernel) {
  kernel.file_name = json["id"].text();
  read_json<UserKernel>(json, kernel);
}

/// The items of a member that is a list; none if it is absent.
template <class Read>
auto read_list(Json json, std::string_view key, Read read) {
  std::vector<decltype(read(json))> list;
  if (const auto member = json.find(key)) {
    const std::vector<Json> items = member->items();
    list.reserve(items.size());
    for (const Json item : items) {
      list.push_back(read(item));
    }
  }
  return list;
}

}  // namespace wf
