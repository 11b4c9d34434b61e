#include "engine/gpu/timer.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/timer/timer_kernels.hpp"

namespace wf {
namespace {

/// Far longer than queueing takes, and far shorter than a display's watchdog allows.
constexpr uint64_t gate_timeout_ns = 200'000'000;

/// Opens the gate when it goes out of scope, whatever was thrown meanwhile.
class ClosedGate {
 public:
  explicit ClosedGate(GateFlags& flags) : flags_(flags) {
    flags_.open = 0;
    flags_.timed_out = 0;
  }
  ClosedGate(const ClosedGate&) = delete;
  ClosedGate& operator=(const ClosedGate&) = delete;
  ~ClosedGate() { flags_.open = 1; }

 private:
  GateFlags& flags_;
};

}  // namespace

Timer::Timer(const Stream& stream, const GpuInfo& gpu)
    : stream_(stream),
      zero_bytes_(std::max<uint64_t>(4 * gpu.l2_bytes, 32 << 20)),
      reading_blocks_(static_cast<unsigned>(8 * gpu.multiprocessors)),
      zeros_(allocate_device(zero_bytes_)),
      flags_(allocate_pinned(sizeof(GateFlags))),
      flags_on_device_(address_on_device(flags_)) {
  stream_.fill(zeros_.get(), std::byte{0}, zero_bytes_);
}

void Timer::empty_l2() const {
  check(launch_read(zeros_.get(), zero_bytes_, reading_blocks_, stream_.get()), "emptying L2");
}

std::optional<int64_t> Timer::time(const std::function<void()>& queue_work) const {
  auto& flags = *reinterpret_cast<GateFlags*>(flags_.get());
  {
    const ClosedGate gate(flags);
    check(
        launch_gate(reinterpret_cast<GateFlags*>(flags_on_device_), gate_timeout_ns, stream_.get()),
        "launching the gate");
    stream_.record(start_);
    queue_work();
    stream_.record(stop_);
  }
  const int64_t nanoseconds = elapsed_ns();
  return flags.timed_out == 0 ? std::optional(nanoseconds) : std::nullopt;
}

double Timer::copy_rate_gb_s(const std::byte* pinned, uint64_t bytes) const {
  constexpr int copies = 4;
  const DeviceBytes target = allocate_device(bytes);
  int64_t best_ns = INT64_MAX;
  for (int attempt = 0; attempt < 5; ++attempt) {
    stream_.record(start_);
    for (int copy = 0; copy < copies; ++copy) {
      stream_.copy(target.get(), pinned, bytes);
    }
    stream_.record(stop_);
    best_ns = std::min(best_ns, elapsed_ns());
  }
  return static_cast<double>(copies * bytes) / static_cast<double>(best_ns);
}

int64_t Timer::elapsed_ns() const {
  stream_.wait("the timed work");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the events");
  return std::max<int64_t>(std::llround(static_cast<double>(milliseconds) * 1e6), 1);
}

}  // namespace wf
