// The recording within a trace's JSON. Steps are lists of numbers rather than objects: there are
// thousands, and the window waits for them.
#pragma once

#include "engine/json/json_reader.hpp"
#include "engine/json/json_writer.hpp"
#include "engine/trace/trace.hpp"

namespace wf {

/// All but the steps.
JsonText recording_json(const Recording& recording);
JsonText step_json(const Step& step);

Step read_step(Json json);
/// Checks the steps against the buffers and launches.
Recording read_recording(Json json, std::vector<Step> steps, std::span<const LaunchTrace> launches);

}  // namespace wf
