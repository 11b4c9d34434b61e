#include "engine/gpu/gpu.hpp"

#include "engine/host/rig.hpp"
#include "engine/model/accumulator.hpp"
#include "engine/model/errors.hpp"

namespace wf {
namespace {

constexpr uint64_t largest_result = histogram_bins * sizeof(uint64_t);

int select(uint64_t device, const Card& card) {
  if (card.compute_capability < 75) {
    throw Skipped(card.name + " is too old: the kernels need compute capability 7.5 or later");
  }
  if (const cudaError_t status = cudaSetDevice(static_cast<int>(device)); status != cudaSuccess) {
    cudaGetLastError();
    throw Skipped(card.name + " cannot be opened: " + cudaGetErrorString(status));
  }
  return static_cast<int>(device);
}

}  // namespace

Gpu::Gpu(uint64_t device, Card card)
    : device_(select(device, card)),
      card_(std::move(card)),
      timer_(stream_, card_),
      lessons_(stream_, card_, device_),
      sensor_(device_),
      staging_(allocate_pinned(staging_bytes)),
      result_(allocate_device(largest_result)),
      result_on_host_(allocate_pinned(largest_result)) {}

std::span<std::byte> Gpu::staging() const {
  return {staging_.get(), staging_bytes};
}

double Gpu::bus_rate_gb_s() {
  if (!bus_rate_gb_s_) {
    bus_rate_gb_s_ = timer_.copy_rate_gb_s(staging_.get(), staging_bytes);
  }
  return *bus_rate_gb_s_;
}

}  // namespace wf
