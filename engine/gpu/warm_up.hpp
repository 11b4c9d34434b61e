// An idle GPU lowers its clocks, a GeForce to a tenth, and needs some work to raise them again.
#pragma once

#include <functional>

#include "engine/core/measurement.hpp"

namespace wf {

/// Calls `work`, which takes about 10 ms, until the clocks have stopped rising, but at most 100
/// times. Returns the clocks then.
GpuClocks warm_up(const std::function<void()>& work, const std::function<GpuClocks()>& read_clocks);

/// Whether either clock is clearly below that of `usual`.
bool is_below(const GpuClocks& clocks, const GpuClocks& usual);

}  // namespace wf
