// Every call of the library takes a workspace: workspace_bytes() of device memory, prepared once.
//
// A call leaves the workspace as it found it, so one serves any number of calls, of any kind and
// length, as long as they follow each other. Calls that may overlap, as on different streams, each
// need their own. No call allocates or synchronises, and all can be captured in a CUDA graph.
#pragma once

#include <cuda_runtime.h>
#include <warpfold/detail/sizes.cuh>

namespace warpfold {

inline size_t workspace_bytes() {
  return detail::max_workspace_bytes;
}

inline cudaError_t prepare_workspace(void* workspace, cudaStream_t stream = nullptr) {
  return cudaMemsetAsync(workspace, 0, workspace_bytes(), stream);
}

}  // namespace warpfold
