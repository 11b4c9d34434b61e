#include "engine/estimate/estimate.hpp"

#include <fmt/core.h>

#include "engine/compiler/user_operator.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/core/shape.hpp"
#include "engine/estimate/model.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/units.hpp"
#include "engine/user/choose.hpp"

namespace wf {
namespace {

/// Their offsets have to be in memory.
constexpr uint64_t most_segments = uint64_t{1} << 24;

void require_modelled(const Case& point, const GpuModel& gpu) {
  if (point.memory != Memory::device && point.memory != Memory::mapped &&
      point.memory != Memory::pinned) {
    throw InputError(
        fmt::format("there is no estimate for {} memory; choose device, mapped or pinned",
                    id_of(point.memory)));
  }
  if (moved_bytes(point) > gpu.memory_bytes) {
    throw InputError(fmt::format("it needs {} of memory, and the {} has {}",
                                 format_bytes(moved_bytes(point)), gpu.id,
                                 format_bytes(gpu.memory_bytes)));
  }
}

Estimate estimate_launchable(const std::function<Launchable(const Case&)>& launchable_for,
                             const Case& point, const GpuModel& gpu) {
  // With very many random segments, the time grows as their number does.
  Case part = point;
  const uint64_t parts = (point.segment_count + most_segments - 1) / most_segments;
  if (parts > 1 && parse_segments(point.segments)) {
    part.n /= parts;
    part.segment_count /= parts;
  }
  try {
    Estimate estimate = predict(workload_of(launchable_for(part), part), part, gpu);
    estimate.point = point;
    estimate.seconds *= part == point ? 1 : static_cast<double>(parts);
    return estimate;
  } catch (const Skipped& reason) {
    throw InputError(reason.what());
  }
}

}  // namespace

Estimate estimate_user_kernel(UserKernel kernel, const Case& point, std::string_view gpu) {
  const GpuModel& model = gpu_model(gpu);
  require_modelled(point, model);
  kernel.architecture = 0;  // the default is Hopper's
  const user::ResolvedKernel found =
      user::choose_with_headers(kernel, requested_case(point)).resolved;
  return estimate_launchable(
      [&](const Case& sized) { return user::reshaped(found.config, sized, found.launchable); },
      point, model);
}

Estimate estimate_lesson(const Case& point, std::string_view gpu) {
  const GpuModel& model = gpu_model(gpu);
  const KernelInfo& kernel = kernel_with_source(point);
  require_modelled(point, model);
  return estimate_launchable([&](const Case& sized) { return lesson_launchable(kernel, sized); },
                             with_operator_sizes(point), model);
}

}  // namespace wf
