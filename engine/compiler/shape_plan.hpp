// The launches of the lesson kernels for rows, columns and segments.
#pragma once

#include "engine/compiler/launch_plan.hpp"

namespace wf {

// As entries_of and plan_launches.
std::vector<std::string> shape_entries(const KernelInfo& kernel, const Case& point);
LaunchPlan plan_shape(const KernelInfo& kernel, const Case& point, uint64_t resident_blocks);

}  // namespace wf
