#pragma once

#include <string>

#include "engine/formats/table.hpp"
#include "engine/model/trace.hpp"

namespace wf {

/// A table is a report for people. CSV has every count, with a row for each launch and line.
std::string render_trace(const Trace& trace, Format format);

/// The result and the faults, a line each.
std::string trace_verdict(const Trace& trace);

}  // namespace wf
