#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/core/machine.hpp"
#include "engine/gpu/cuda.hpp"

namespace wf {

/// The longest step of which most readings are multiples; 0 if they show none.
uint64_t tick_of(std::vector<int64_t> readings_ns);

/// Measures device time. Two events alone would also measure how fast the host queues work, so a
/// gate kernel holds the stream until all of it is queued.
class Timer {
 public:
  Timer(const Stream& stream, const GpuInfo& gpu);

  /// Queues a read of a buffer several times the size of L2. Writing one would leave dirty lines,
  /// which the kernel under test would then pay to write back.
  void empty_l2() const;

  /// Nanoseconds of what `queue_work` puts on the stream. The work must have run once before, since
  /// loading a kernel waits for the stream, and so for the gate. Empty if the gate timed out.
  std::optional<int64_t> time(const std::function<void()>& queue_work) const;

  /// The events' resolution, from kernels of many lengths. It is 32 ns on Hopper, and 1024 ns on an
  /// A100. 0 if the gate times out.
  uint64_t measure_tick_ns() const;

  /// How long the host waits for an empty kernel. The stream must be idle.
  double round_trip_s() const;

  /// The best rate of copies from this pinned memory to the GPU.
  double copy_rate_gb_s(const std::byte* pinned, uint64_t bytes) const;

 private:
  int64_t elapsed_ns() const;

  const Stream& stream_;
  uint64_t zero_bytes_;
  unsigned reading_blocks_;
  DeviceBytes zeros_;
  PinnedBytes flags_;
  std::byte* flags_on_device_;
  Event start_ = make_event();
  Event stop_ = make_event();
};

}  // namespace wf
