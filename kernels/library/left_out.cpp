// Stands in for the .cu files of this folder in a build on a machine with no GPU.
#include "kernels/library/library.hpp"

namespace wf {

LibraryKernel cub_kernel(const Case& /*point*/) {
  return {.left_out = true};
}

LibraryKernel thrust_kernel(const Case& /*point*/) {
  return {.left_out = true};
}

LibraryKernel tuned_kernel(const Case& /*point*/) {
  return {.left_out = true};
}

}  // namespace wf
