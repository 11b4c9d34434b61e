// The words for the model's values, the same in charts, menus and tips.
#pragma once

#include <string>
#include <vector>

#include "engine/core/axes.hpp"
#include "engine/core/run.hpp"
#include "engine/plot/plot_axis.hpp"
#include "engine/text/text.hpp"

namespace wf {

/// A point's value on an axis, in words that read on their own: "hot", "block 256", "T=F32".
std::string axis_phrase(const Axis& axis, const Case& point);

/// "Sum of 64Mi f32 (256 MiB), device memory, uniform", and the settings that are not usual.
std::string input_line(const Case& point);

/// A value on that axis, with more digits than a tick has: "3071.4 GB/s".
std::string exact_value(const PlotAxis& axis, double value);

/// Everything that is known of a point, a line each, to show when it is pointed at.
std::vector<std::string> point_details(const Run& run, const Measurement& m, bool with_phases);

}  // namespace wf
