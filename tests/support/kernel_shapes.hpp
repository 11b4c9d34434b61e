// Users' kernels in every shape that is accepted. The simulator's tests and the GPU's share them.
#pragma once

#include <vector>

#include "engine/trace/inspection.hpp"

namespace wf::test {

struct KernelShape {
  std::string name;
  UserKernel kernel;
  RequestedCase requested;
  std::string launched;  // a part of what is said of its launch
};

std::vector<KernelShape> kernel_shapes();

/// Sums floats with (in, out, n), one element a thread, with one piece of its text replaced.
UserKernel plain_kernel(std::string_view piece = "", std::string_view replacement = "");

}  // namespace wf::test
