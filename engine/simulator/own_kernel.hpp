// How a user's kernel is launched.
#pragma once

#include "engine/compiler/compiler.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/simulator/trace_case.hpp"

namespace wf::sim {

/// Throws an InputError if the kernel or the case has a shape that cannot be launched.
Job plan_own_kernel(const OwnKernel& kernel, const Case& point, CompiledCode compiled);

std::optional<Type> declared_input_type(const OwnKernel& kernel, const CompiledCode& compiled);

/// All that was assumed, in a sentence or two.
std::string describe_shape(const OwnKernel& kernel, const Job& job);

}  // namespace wf::sim
