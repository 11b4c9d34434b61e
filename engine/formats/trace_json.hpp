// A trace as JSON, which is how it gets from `warpfold trace` to the window. docs/simulator.md
// describes the members.
#pragma once

#include <string>
#include <string_view>

#include "engine/trace/trace.hpp"

namespace wf {

std::string trace_to_json(const Trace& trace);

/// Throws an InputError. Every index and offset of the recording is checked, so a reader of the
/// result need not.
Trace trace_from_json(std::string_view text);

}  // namespace wf
