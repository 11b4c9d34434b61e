#include "kernels/library/library.hpp"

#include <cub/version.cuh>

namespace wf {

std::string cub_version() {
  return std::to_string(CUB_MAJOR_VERSION) + '.' + std::to_string(CUB_MINOR_VERSION) + '.' +
         std::to_string(CUB_SUBMINOR_VERSION);
}

bool libraries_left_out() {
  return WARPFOLD_LIBRARIES_LEFT_OUT != 0;
}

LibraryKernel library_kernel([[maybe_unused]] const LibraryChoice& choice) {
#if WARPFOLD_LIBRARIES_LEFT_OUT
  return {};
#else
  const bool cub = choice.kernel.starts_with("cub");
  return (cub                                   ? cub_kernel
          : choice.kernel.starts_with("thrust") ? thrust_kernel
                                                : tuned_kernel)(choice);
#endif
}

}  // namespace wf
