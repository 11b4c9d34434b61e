// The words for the model's values, the same in charts, menus and tips.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/core/preset.hpp"
#include "engine/core/run.hpp"
#include "engine/plot/axis.hpp"

namespace wf {

std::string capitalised(std::string_view text);

/// "Block size".
std::string_view title_of(Setting setting);
std::string_view title_of(Metric metric);
std::string_view title_of(Phase phase);

/// A setting's value that reads on its own: "hot", "block 256".
std::string setting_phrase(const Case& point, Setting setting);

/// "1.41×".
std::string format_ratio(double ratio);

/// A value on that axis, with more digits than a tick has: "3071.4 GB/s".
std::string exact_value(const Axis& axis, double value);

/// "1 point", "3 points".
std::string counted(size_t count, std::string_view noun);

/// Everything that is known of a point, a line each, to show when it is pointed at.
std::vector<std::string> point_details(const Run& run, const Measurement& m, bool with_phases);

}  // namespace wf
