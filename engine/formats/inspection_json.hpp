// What was found of a user's kernel, as it crosses the pipe.
#pragma once

#include "engine/formats/model_json.hpp"
#include "engine/trace/inspection.hpp"

namespace wf {

JsonText to_json(const Inspection& inspection);
Inspection read_inspection(Json json);

}  // namespace wf
