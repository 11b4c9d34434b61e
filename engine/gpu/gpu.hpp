#pragma once

#include "engine/backend/backend.hpp"
#include "engine/gpu/lessons.hpp"
#include "engine/gpu/nvml.hpp"
#include "engine/gpu/range_profiler.hpp"
#include "engine/gpu/timer.hpp"
#include "engine/system/stopwatch.hpp"

namespace wf {

/// One GPU, and all that is kept on it from one input to the next.
class Gpu {
 public:
  Gpu(uint64_t device, GpuInfo info, StreamKind stream = StreamKind::non_blocking);

  uint64_t device() const { return device_; }
  const GpuInfo& info() const { return info_; }
  const Stream& stream() const { return stream_; }
  const Timer& timer() const { return timer_; }
  Lessons& lessons() { return lessons_; }
  RangeProfiler& profiler() { return profiler_; }
  bool throttled() const { return sensor_.throttled(); }
  uint64_t tick_ns() const { return tick_ns_; }

  /// Warms the clocks up, the first time and whenever they have dropped. Cheap otherwise.
  void keep_warm();
  std::optional<GpuClocks> clocks() const { return sensor_.clocks(); }
  /// Whether other work holds up an empty kernel just now. The stream must be idle.
  bool is_shared();

  std::span<std::byte> staging() const { return {staging_.get(), staging_bytes}; }
  /// Each has room for the largest result.
  std::byte* result() const { return result_.get(); }
  std::byte* result_on_host() const { return result_on_host_.get(); }

  /// Measured when first asked for. Overwrites nothing.
  double bus_rate_gb_s();

 private:
  int device_;  // first, since the others are made on it
  GpuInfo info_;
  Stream stream_;
  Timer timer_;
  Lessons lessons_;
  ClockSensor sensor_;
  RangeProfiler profiler_;
  PinnedBytes staging_;
  DeviceBytes result_;
  PinnedBytes result_on_host_;
  std::optional<double> bus_rate_gb_s_;
  uint64_t tick_ns_;
  std::optional<GpuClocks> warm_clocks_;
  Stopwatch since_clocks_read_;
  double quickest_round_trip_s_ = 500e-6;  // no idle GPU takes so long
};

}  // namespace wf
