// Stands in for the .cu files of this folder in a build on a machine with no GPU.
#include "kernels/library/library.hpp"

namespace wf {

LibraryKernel cub_kernel(const LibraryChoice& /*choice*/) {
  return {};
}

LibraryKernel thrust_kernel(const LibraryChoice& /*choice*/) {
  return {};
}

LibraryKernel tuned_kernel(const LibraryChoice& /*choice*/) {
  return {};
}

bool libraries_left_out() {
  return true;
}

}  // namespace wf
