// The model's values as JSON, the same in run files, presets and on the pipe. Readers ignore
// members that they do not know. docs/files.md describes the fields.
#pragma once

#include "engine/formats/json_reader.hpp"
#include "engine/formats/json_writer.hpp"
#include "engine/model/run.hpp"

namespace wf {

JsonText to_json(const Case& point);
JsonText to_json(const Measurement& measurement);
JsonText to_json(const Card& card);
JsonText to_json(const Platform& platform);
JsonText to_json(const Sweep& sweep);
JsonText to_json(const Pace& pace);
JsonText to_json(const OwnKernel& kernel);

Case read_case(Json json);
Measurement read_measurement(Json json);
Card read_card(Json json);
Platform read_platform(Json json);
Sweep read_sweep(Json json);
Pace read_pace(Json json);
OwnKernel read_own_kernel(Json json);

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
