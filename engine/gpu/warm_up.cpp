#include "engine/gpu/warm_up.hpp"

namespace wf {

bool is_below(const GpuClocks& clocks, const GpuClocks& usual) {
  // Boosting moves the clock by a step of about 1% all the time.
  return 100 * clocks.sm_mhz < 97 * usual.sm_mhz || 100 * clocks.memory_mhz < 97 * usual.memory_mhz;
}

GpuClocks warm_up(const std::function<void()>& work,
                  const std::function<GpuClocks()>& read_clocks) {
  constexpr int steady_rounds = 5;
  constexpr int most_rounds = 100;
  GpuClocks level = read_clocks();
  for (int round = 0, steady = 0; round < most_rounds && steady < steady_rounds; ++round) {
    work();
    ++steady;
    if (const GpuClocks now = read_clocks(); is_below(level, now)) {
      level = now;
      steady = 0;
    }
  }
  return read_clocks();
}

}  // namespace wf
