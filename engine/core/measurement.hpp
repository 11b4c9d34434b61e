#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/core/accumulator.hpp"
#include "engine/core/case.hpp"
#include "engine/core/imported.hpp"
#include "engine/core/statistics.hpp"
#include "engine/core/value.hpp"

namespace wf {

enum class Status { ok, wrong, skipped, failed };

struct StatusInfo {
  Status value;
  std::string_view id;
  std::string_view in_chart;  // in place of a figure that is not there
  bool is_fault = false;
};

template <>
struct EnumTable<Status> {
  static constexpr auto what = "status";
  static constexpr auto rows = std::to_array<StatusInfo>({
      {Status::ok, "ok", "not shown"},
      {Status::wrong, "wrong", "wrong result", true},
      {Status::skipped, "skipped", "not measured"},
      {Status::failed, "failed", "failed", true},
  });
};

constexpr bool is_fault(Status status) {
  return info_of(status).is_fault;
}

/// Device time runs between two events on the GPU. Call time is the wall clock until the result
/// is on the host.
enum class Clock { device, call };

template <>
struct EnumTable<Clock> {
  static constexpr auto what = "clock";
  static constexpr auto rows =
      std::to_array<Named<Clock>>({{Clock::device, "device"}, {Clock::call, "call"}});
};

/// The life of an input, from allocation to release. Mapped and managed memory cross the bus
/// during `compute`, so their `transfer` is zero.
enum class Phase { allocate, fill, transfer, compute, copy_back, free };

struct PhaseInfo {
  Phase value;
  std::string_view id;
  std::string_view label;
  bool in_call = false;
};

template <>
struct EnumTable<Phase> {
  static constexpr auto what = "phase";
  static constexpr auto rows = std::to_array<PhaseInfo>({
      {Phase::allocate, "allocate", "Allocate"},
      {Phase::fill, "fill", "Fill"},
      {Phase::transfer, "transfer", "Transfer", true},
      {Phase::compute, "compute", "Compute", true},
      {Phase::copy_back, "copy_back", "Copy back", true},
      {Phase::free, "free", "Free"},
  });
};

/// Wall-clock seconds for each phase.
struct Phases {
  std::array<double, EnumTable<Phase>::rows.size()> seconds{};

  double& operator[](Phase phase) { return seconds[rank_of(phase)]; }
  double operator[](Phase phase) const { return seconds[rank_of(phase)]; }
  bool operator==(const Phases&) const = default;
};

/// The GPU's free bytes before the input is allocated, while it is in use, and after its release.
struct FreeMemory {
  uint64_t before = 0;
  uint64_t during = 0;
  uint64_t after = 0;

  bool operator==(const FreeMemory&) const = default;
};

/// What a lesson kernel's main launch takes from a multiprocessor.
struct ResourceUsage {
  uint64_t registers = 0;     // a thread
  uint64_t shared_bytes = 0;  // a block
  double occupancy = 0;       // resident threads over the most there can be
  uint64_t launches = 0;      // in one call
  // Both are 0 in a file that does not say.
  uint64_t grid = 0;
  uint64_t block = 0;

  bool operator==(const ResourceUsage&) const = default;
};

/// "1056 blocks of 256 threads, 32 registers, 100% occupancy".
std::string describe(const ResourceUsage& usage);

/// The GPU's clocks just after a point's samples.
struct GpuClocks {
  uint64_t sm_mhz = 0;
  uint64_t memory_mhz = 0;

  bool operator==(const GpuClocks&) const = default;
};

enum class Metric;

/// The metrics of one call that hardware counters gave. Empty unless they were asked for.
using Counters = std::map<Metric, double>;

struct Measurement {
  Case point;
  Status status = Status::ok;
  std::string note;  // why it is not ok, or what else a reader should know

  Value result;  // of the timed input
  Value expected;
  std::optional<double> rel_error;

  std::optional<Timing> device_time;
  std::optional<Timing> call_time;
  std::optional<double> peak_gb_s;  // the peak bandwidth, or the bus's for data that crosses it
  bool cached = false;              // hot, and small enough for L2: it may pass the peak

  std::optional<Phases> phases;
  std::optional<FreeMemory> device_free;
  std::optional<ResourceUsage> usage;
  std::optional<GpuClocks> clocks;
  Counters counters;
  uint64_t round = 0;    // of tuning, from 1, in which it was last timed; otherwise 0
  std::string versions;  // of a Python kernel's packages: "Python 3.12.3, torch 2.11.0"

  /// Set where another tool measured it. Then `ok` means only that the tool gave a time: nothing
  /// was checked.
  SharedOptional<Imported> imported;

  /// The device's clock where there is a device time.
  Clock best_clock() const { return device_time ? Clock::device : Clock::call; }
  const std::optional<Timing>& timing(Clock clock) const {
    return clock == Clock::device ? device_time : call_time;
  }
  bool operator==(const Measurement&) const = default;
};

/// A point that has only a status and a reason.
Measurement unmeasured(const Case& point, Status status, std::string reason);

/// moved_bytes over time, in 10^9 B/s. For Warpfold's own cases only.
inline double bandwidth_gb_s(const Case& point, double seconds) {
  return static_cast<double>(moved_bytes(point)) / seconds / 1e9;
}

/// The status as a reader is told it: "unchecked" where another tool's point is `ok`.
std::string_view status_word(const Measurement& m);

/// "device" or "call", or another tool's name for it.
std::string_view clock_word(const Measurement& m, Clock clock);

struct Speedup {
  double ratio;  // the baseline's time over the point's
  Clock clock;
};

/// Compares device times where both points have one and `preferred` allows, otherwise call times,
/// and never one with the other. Empty unless both results are right.
std::optional<Speedup> speedup(const Measurement& point, const Measurement& baseline,
                               Clock preferred = Clock::device);

}  // namespace wf
