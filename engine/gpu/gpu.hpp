#pragma once

#include "engine/backend/backend.hpp"
#include "engine/gpu/lessons.hpp"
#include "engine/gpu/nvml.hpp"
#include "engine/gpu/timer.hpp"

namespace wf {

/// One GPU, and all that is kept on it from one input to the next.
class Gpu {
 public:
  Gpu(uint64_t device, GpuInfo info);

  uint64_t device() const { return device_; }
  const GpuInfo& info() const { return info_; }
  const Stream& stream() const { return stream_; }
  const Timer& timer() const { return timer_; }
  Lessons& lessons() { return lessons_; }
  bool throttled() const { return sensor_.throttled(); }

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
  ThrottleSensor sensor_;
  PinnedBytes staging_;
  DeviceBytes result_;
  PinnedBytes result_on_host_;
  std::optional<double> bus_rate_gb_s_;
};

}  // namespace wf
