#pragma once

#include <optional>
#include <string>

#include "engine/core/case.hpp"
#include "engine/core/imported.hpp"
#include "engine/core/statistics.hpp"
#include "engine/core/value.hpp"

namespace wf {

enum class Status { ok, wrong, skipped, failed };

template <>
struct EnumTable<Status> {
  static constexpr auto what = "status";
  static constexpr auto rows = std::to_array<Named<Status>>({{Status::ok, "ok"},
                                                             {Status::wrong, "wrong"},
                                                             {Status::skipped, "skipped"},
                                                             {Status::failed, "failed"}});
};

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

template <>
struct EnumTable<Phase> {
  static constexpr auto what = "phase";
  static constexpr auto rows = std::to_array<Named<Phase>>({{Phase::allocate, "allocate"},
                                                            {Phase::fill, "fill"},
                                                            {Phase::transfer, "transfer"},
                                                            {Phase::compute, "compute"},
                                                            {Phase::copy_back, "copy_back"},
                                                            {Phase::free, "free"}});
};

/// Wall-clock seconds for each phase.
struct Phases {
  std::array<double, EnumTable<Phase>::rows.size()> seconds{};

  double& operator[](Phase phase) { return seconds[static_cast<size_t>(phase)]; }
  double operator[](Phase phase) const { return seconds[static_cast<size_t>(phase)]; }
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

  bool operator==(const ResourceUsage&) const = default;
};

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

  /// Set where another tool measured it. Then `point` is a imported_case(), and `ok` means only
  /// that the tool gave a time: nothing was checked.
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

/// The point's rate at that time. Another tool's point has one only if the tool reported it.
std::optional<double> bandwidth_gb_s(const Measurement& m, double seconds);
std::optional<double> throughput_gelem_s(const Measurement& m, double seconds);

/// Input bytes over time, in 10^9 B/s. For Warpfold's own cases only.
double bandwidth_gb_s(const Case& point, double seconds);
double throughput_gelem_s(const Case& point, double seconds);

/// The status as a reader is told it: "unchecked" where another tool's point is `ok`.
std::string_view status_word(const Measurement& m);

/// "device" or "call"; Google Benchmark's are "manual" and "real".
std::string_view clock_word(const Measurement& m, Clock clock);

/// Another tool's axes, with "Device" last where its file has several.
std::vector<Coordinate> coordinates_of(const Measurement& m);

struct Speedup {
  double ratio;  // the baseline's time over the point's
  Clock clock;
};

/// Compares device times where both points have one and `preferred` allows, otherwise call times,
/// and never one with the other. Empty unless both results are right.
std::optional<Speedup> speedup(const Measurement& point, const Measurement& baseline,
                               Clock preferred = Clock::device);

}  // namespace wf
