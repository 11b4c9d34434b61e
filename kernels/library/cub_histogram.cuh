#pragma once

#include <cub/device/device_histogram.cuh>

#include "kernels/library/library.hpp"

namespace wf {

// CUB keeps its bins in shared memory in the counter's type, so its users take 32 bits if they can.
template <class Counter>
cudaError_t cub_histogram(LibraryCall& call) {
  return cub::DeviceHistogram::HistogramEven(
      call.scratch, call.scratch_bytes, static_cast<const uint8_t*>(call.input),
      static_cast<Counter*>(call.result), 257, 0, 256, static_cast<int64_t>(call.n), call.stream);
}

}  // namespace wf
