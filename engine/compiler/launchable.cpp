#include "engine/compiler/launchable.hpp"

#include "engine/core/accumulator.hpp"

namespace wf {

Launchable lesson_launchable(const KernelInfo& kernel, const Case& point) {
  const std::string path = kernel.source_path();
  const bool widens =
      kernel.config.finish == Finish::relaunch_in_input && !accumulates_in_element_type(point);
  return {.request = {path.substr(path.rfind('/') + 1), std::string(kernel.source()),
                      entries_of(kernel, point)},
          .dynamic_shared_bytes =
              kernel.config.dynamic_shared ? point.block * accumulator_bytes(point) : 0,
          .changes_input = destroys_input(kernel, point),
          .remark = widens ? "includes a pass that copies the input into wider elements" : "",
          .plan = [kernel, point](uint64_t n, uint64_t resident_blocks) {
            Case sized = point;
            sized.n = n;
            return plan_launches(kernel, sized, resident_blocks);
          }};
}

}  // namespace wf
