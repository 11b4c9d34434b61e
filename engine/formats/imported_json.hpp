// The members that only imported points have in a run file.
#pragma once

#include "engine/core/measurement.hpp"
#include "engine/json/json_reader.hpp"
#include "engine/json/json_writer.hpp"

namespace wf {

JsonText to_json(const Summary& summary);
Summary read_summary(Json json);

/// What stands for the settings in another tool's point.
JsonObject imported_members(const Measurement& m);
/// Sets `point` and `imported`.
void read_imported(Json json, Measurement& m);

}  // namespace wf
