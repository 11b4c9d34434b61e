#pragma once

#include <string>

#include "engine/formats/table.hpp"
#include "engine/trace/trace.hpp"

namespace wf {

/// A table is a report for people. CSV has every count, with a row for each launch and line.
/// JSON is an object for one trace, and a list for several.
std::string render_traces(std::span<const Trace> traces, Format format);

/// The result and the faults, a line each.
std::string trace_verdict(const Trace& trace);

}  // namespace wf
