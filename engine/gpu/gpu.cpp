#include "engine/gpu/gpu.hpp"

#include "engine/backend/backend.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

constexpr uint64_t largest_result = histogram_bins * sizeof(uint64_t);

int select(uint64_t device, const GpuInfo& info) {
  if (info.compute_capability < 75) {
    throw Skipped(info.name + " is too old: the kernels need compute capability 7.5 or later");
  }
  if (const cudaError_t status = cudaSetDevice(static_cast<int>(device)); status != cudaSuccess) {
    cudaGetLastError();
    throw Skipped(info.name + " cannot be opened: " + cudaGetErrorString(status));
  }
  return static_cast<int>(device);
}

}  // namespace

Gpu::Gpu(uint64_t device, GpuInfo info)
    : device_(select(device, info)),
      info_(std::move(info)),
      timer_(stream_, info_),
      lessons_(stream_, info_, device_),
      sensor_(device_),
      staging_(allocate_pinned(staging_bytes)),
      result_(allocate_device(largest_result)),
      result_on_host_(allocate_pinned(largest_result)) {}

double Gpu::bus_rate_gb_s() {
  if (!bus_rate_gb_s_) {
    bus_rate_gb_s_ = timer_.copy_rate_gb_s(staging_.get(), staging_bytes);
  }
  return *bus_rate_gb_s_;
}

}  // namespace wf
