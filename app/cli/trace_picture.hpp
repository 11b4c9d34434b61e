// `trace -o FILE`: the trace as an animation, which warpfold-gui draws.
#pragma once

#include <span>

#include "app/command/command.hpp"
#include "engine/trace/trace.hpp"

namespace wf {

/// -o, and how the picture looks.
std::vector<Option> trace_picture_options();

/// Fills in what is not given as the window does: one block of small numbers, which can be read.
Arguments with_picture_defaults(Arguments arguments);

/// Throws an InputError.
void draw_traces(std::span<const Trace> traces, const Arguments& arguments);

}  // namespace wf
