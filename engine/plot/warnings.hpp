#pragma once

#include "engine/plot/chart.hpp"

namespace wf {

/// Marks the curves and bars of users' kernels that the simulator has something against, and adds
/// a note that says what.
void mark_warnings(Chart& chart);

}  // namespace wf
