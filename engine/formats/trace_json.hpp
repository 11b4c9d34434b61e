// A trace as JSON, which is how it gets from `warpfold trace` to the window. docs/simulator.md
// describes the members.
#pragma once

#include <string>
#include <string_view>

#include "engine/json/json_reader.hpp"
#include "engine/json/json_writer.hpp"
#include "engine/trace/trace.hpp"

namespace wf {

std::string trace_to_json(const Trace& trace);

/// Throws an InputError. Every index and offset of the recording is checked, so a reader of the
/// result need not.
Trace trace_from_json(std::string_view text);

// The recording within a trace's JSON. Steps are lists of numbers rather than objects: there are
// thousands, and the window waits for them.
/// All but the steps.
JsonText recording_json(const Recording& recording);
JsonText step_json(const Step& step);

Step read_step(Json json);
/// Checks the steps against the buffers and launches.
Recording read_recording(Json json, std::vector<Step> steps, std::span<const LaunchTrace> launches);

}  // namespace wf
