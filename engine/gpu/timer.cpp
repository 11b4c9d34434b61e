#include "engine/gpu/timer.hpp"

#include <algorithm>
#include <cmath>

#include "engine/system/stopwatch.hpp"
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

uint64_t tick_of(std::vector<int64_t> readings_ns) {
  std::ranges::sort(readings_ns);
  int64_t tick = 0;
  for (size_t i = 1; i < readings_ns.size(); ++i) {
    const int64_t step = readings_ns[i] - readings_ns[i - 1];
    const auto is_multiple = [step](int64_t reading) {
      return std::min(reading % step, step - reading % step) <= step / 32;  // it was a float
    };
    if (step > tick &&
        10 * std::ranges::count_if(readings_ns, is_multiple) >= 8 * std::ssize(readings_ns)) {
      tick = step;
    }
  }
  return tick;
}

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

uint64_t Timer::measure_tick_ns() const {
  const auto spin = [&](uint64_t cycles) {
    check(launch_spin(cycles, stream_.get()), "measuring the timer's tick");
  };
  spin(0);
  stream_.wait("measuring the timer's tick");
  std::vector<int64_t> readings;
  // Up to about 8 µs, and densest at the start, so that some readings are one tick apart.
  for (uint64_t i = 0; i < 64; ++i) {
    const auto reading = time([&] { spin(4 * i * i); });
    if (!reading) {
      break;
    }
    readings.push_back(*reading);
  }
  return readings.size() < 16 ? 0 : tick_of(std::move(readings));
}

double Timer::round_trip_s() const {
  const Stopwatch watch;
  check(launch_spin(0, stream_.get()), "looking for other work on the GPU");
  stream_.wait("looking for other work on the GPU");
  return watch.seconds();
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
