// The model's values as JSON, the same in run files, presets and on the pipe. Readers ignore
// members that they do not know. docs/files.md describes the fields.
#pragma once

#include "engine/core/run.hpp"
#include "engine/json/json_reader.hpp"
#include "engine/json/json_writer.hpp"

namespace wf {

JsonText to_json(const Case& point);
JsonText to_json(const Measurement& measurement);
JsonText to_json(const GpuInfo& gpu);
JsonText to_json(const Platform& platform);
JsonText to_json(const Sweep& sweep);
JsonText to_json(const SamplingLimits& sampling);
JsonText to_json(const UserKernel& kernel);

Case read_case(Json json);
Measurement read_measurement(Json json);
GpuInfo read_gpu(Json json);
Platform read_platform(Json json);
Sweep read_sweep(Json json);
SamplingLimits read_sampling_limits(Json json);
UserKernel read_user_kernel(Json json);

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
