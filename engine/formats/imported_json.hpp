// The members that only imported points have in a run file.
#pragma once

#include "engine/formats/json_reader.hpp"
#include "engine/formats/json_writer.hpp"
#include "engine/model/measurement.hpp"

namespace wf {

JsonText to_json(const Summary& summary);
Summary read_summary(Json json);

/// What stands for the settings in another tool's point.
JsonObject foreign_members(const Measurement& m);
/// Sets `point` and `foreign`.
void read_foreign(Json json, Measurement& m);

}  // namespace wf
