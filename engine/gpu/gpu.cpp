#include "engine/gpu/gpu.hpp"

#include "engine/backend/backend.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/gpu/warm_up.hpp"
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

Gpu::Gpu(uint64_t device, GpuInfo info, StreamKind stream)
    : device_(select(device, info)),
      info_(std::move(info)),
      stream_(stream),
      timer_(stream_, info_),
      lessons_(stream_, info_),
      sensor_(device_),
      profiler_(device_),
      staging_(allocate_pinned(staging_bytes)),
      result_(allocate_device(largest_result)),
      result_on_host_(allocate_pinned(largest_result)),
      tick_ns_(timer_.measure_tick_ns()) {}

void Gpu::keep_warm() {
  if (warm_clocks_ && since_clocks_read_.seconds() < 0.1) {
    return;
  }
  const auto read_clocks = [&] { return sensor_.clocks().value_or(GpuClocks()); };
  if (!warm_clocks_ || is_below(read_clocks(), *warm_clocks_)) {
    const auto work = [&] {
      for (const Stopwatch round; round.seconds() < 0.01;) {
        timer_.empty_l2();
        stream_.wait("warming up");
      }
    };
    warm_clocks_ = warm_up(work, read_clocks);
  }
  since_clocks_read_ = {};
}

bool Gpu::is_shared() {
  // Switching between two processes takes over 100 µs, and a time slice over 1 ms.
  const double seconds = timer_.round_trip_s();
  quickest_round_trip_s_ = std::min(quickest_round_trip_s_, seconds);
  return seconds > quickest_round_trip_s_ + 100e-6;
}

double Gpu::bus_rate_gb_s() {
  if (!bus_rate_gb_s_) {
    bus_rate_gb_s_ = timer_.copy_rate_gb_s(staging_.get(), staging_bytes);
  }
  return *bus_rate_gb_s_;
}

}  // namespace wf
