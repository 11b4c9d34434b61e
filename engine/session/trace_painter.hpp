// Pictures of traces come from `warpfold-gui animate`, as `warpfold` has no Qt.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/trace/trace.hpp"

namespace wf {

/// `options` are words for that command. Returns what it says that it wrote. Throws an InputError.
std::string paint_traces(std::span<const Trace> traces, const std::vector<std::string>& options);

}  // namespace wf
