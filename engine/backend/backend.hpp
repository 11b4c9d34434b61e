// The two interfaces between the sweep and the hardware. The CPU and the GPU each implement them.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>

#include "engine/core/measurement.hpp"

namespace wf {

/// What outputs and scratch hold before a checked call, so that no earlier result can pass for it.
inline constexpr std::byte junk{0xa5};

/// The most that a back end stages at once.
inline constexpr uint64_t staging_bytes = uint64_t{32} << 20;

/// An error after which no CUDA call in this process can succeed.
class DeviceFault : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Why hardware counters cannot be read. The point keeps its times.
class NoCounters : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs a call, and counts what the GPU does meanwhile.
using ProfiledRange = std::function<void(const std::function<void()>& call)>;

/// One kernel, ready to run on a back end's input. Any call may throw Skipped, or an error.
class PreparedKernel {
 public:
  virtual ~PreparedKernel() = default;

  /// As for check_inputs.
  virtual int digits() const { return 0; }
  /// Whether it needs one call before it is checked, to compile itself or to learn its digits.
  virtual bool needs_first_call() const { return false; }

  /// One untimed call, whose outputs hold junk beforehand.
  virtual Value result() = 0;
  /// The same, for a case that has_answers(): gives all result_bytes() of its outputs.
  virtual void outputs(std::span<std::byte> /*into*/) {}

  /// Nanoseconds of device time; empty for a call that cannot be held behind the gate.
  virtual std::optional<int64_t> device_sample() = 0;
  /// The resolution of those samples.
  virtual uint64_t device_tick_ns() { return 0; }
  /// Nanoseconds until the result is on the host. Many outputs stay where the kernel put them.
  virtual int64_t call_sample() = 0;

  /// Adds the phases of a call, and whatever else it knows, to a point that has its timings.
  virtual void describe(Measurement& measurement) = 0;

  /// One untimed call inside `range`, with the cache as it is for a sample.
  virtual void call_in(const ProfiledRange& /*range*/) {}
};

/// A reduction that allocates its own result, as a Python function does. On a GPU it queues its
/// work on the default stream. Any call may throw Skipped, or an error.
class ExternalKernel {
 public:
  virtual ~ExternalKernel() = default;

  /// The addresses are the same every time.
  virtual void call(std::byte* elements, std::byte* offsets) = 0;
  /// Brings the last call's result from the GPU to the host, and waits for it.
  virtual void fetch() = 0;
  /// Gives all result_bytes() of the last call's outputs. It is never timed.
  virtual void read(std::span<std::byte> into) = 0;
  virtual bool changes_input() const = 0;
};

/// Where an input sits in its allocation: poison, the offset, the elements, poison, and
/// the offsets of any segments.
struct InputLayout {
  explicit InputLayout(const InputSpec& input);

  uint64_t first_byte;
  uint64_t end_byte;
  uint64_t poison_end;
  uint64_t offsets_byte;
  uint64_t total_bytes;
};

/// What a back end learns from its whole life.
struct BackendReport {
  double allocate_s = 0;
  double free_s = 0;
  std::optional<FreeMemory> device_free;
};

/// One input in one kind of memory.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Host memory in which to prepare what goes to `write`.
  virtual std::span<std::byte> staging() = 0;
  /// Puts bytes at an offset in the allocation. All the elements are written between two calls.
  virtual void write(uint64_t offset, std::span<const std::byte> bytes) = 0;

  /// The kernel must not outlive the back end or its closing.
  virtual std::unique_ptr<PreparedKernel> prepare(const Case& point) = 0;
  /// The same checks and timing around another's code, which must outlive what is returned.
  virtual std::unique_ptr<PreparedKernel> prepare_external(const Case& /*point*/,
                                                           ExternalKernel& /*kernel*/) {
    throw std::logic_error("this back end runs only its own kernels");
  }

  /// From a few more calls of a kernel whose call takes `seconds`. Empty on the CPU.
  /// Throws NoCounters.
  virtual Counters read_counters(PreparedKernel& /*kernel*/, double /*seconds*/) { return {}; }

  /// Whether the hardware is holding its clocks down just now.
  virtual bool throttled() = 0;

  /// Releases the input.
  virtual BackendReport close() = 0;
};

}  // namespace wf
