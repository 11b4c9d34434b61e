// Ranges for Nsight Systems and Nsight Compute. With no such tool attached they do nothing.
#pragma once

#include <nvtx3/nvToolsExt.h>

namespace wf {

class NvtxRange {
 public:
  explicit NvtxRange(const char* name) { nvtxRangePushA(name); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange() { nvtxRangePop(); }
};

}  // namespace wf
