#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wf {

struct GpuInfo {
  std::string name;
  uint64_t compute_capability = 0;  // 90 for sm_90
  uint64_t multiprocessors = 0;
  uint64_t memory_bytes = 0;
  uint64_t l2_bytes = 0;
  double peak_gb_s = 0;       // 0 if it is not known
  bool has_watchdog = false;  // it drives a display, and may end kernels after about 2 s
  bool integrated = false;    // it has no memory but the host's

  bool operator==(const GpuInfo&) const = default;
};

/// What an engine runs on, apart from its GPUs.
struct Platform {
  std::string program;  // Warpfold's version
  std::string cpu;
  uint64_t cpu_threads = 0;
  std::string driver;  // empty where there is none
  std::string toolkit;
  std::string cub;  // "3.2.0"

  bool operator==(const Platform&) const = default;
};

/// What an engine says of itself when it starts.
struct EngineInfo {
  Platform platform;
  std::vector<GpuInfo> gpus;        // `--device` counts in this list
  std::string no_gpu;               // why `gpus` is empty, in plain words
  std::string no_managed;           // why managed memory is off; empty if it is on
  bool libraries_left_out = false;  // known to the engine alone: it is not sent

  std::optional<GpuInfo> gpu(uint64_t device) const {
    return device < gpus.size() ? std::optional(gpus[device]) : std::nullopt;
  }
  bool operator==(const EngineInfo&) const = default;
};

}  // namespace wf
