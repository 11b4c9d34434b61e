#include "engine/measure/sampler.hpp"

#include "engine/core/pooling.hpp"
#include "engine/system/stopwatch.hpp"

namespace wf {

std::optional<Timing> Sampler::Series::timing() const {
  return samples_ns.empty() ? std::nullopt : std::optional(Timing(samples_ns, throttled, info));
}

void Sampler::take_turn(PreparedKernel& prepared, RunQueueMeter& queue) {
  Stopwatch watch;
  if (gated_) {
    const auto sample = prepared.device_sample();
    gated_ = sample.has_value();
    if (gated_) {
      device_.samples_ns.push_back(*sample);
      device_.info.tick_ns = prepared.device_tick_ns();
    } else {
      watch = {};  // waiting for the gate to time out must not use up the time for call samples
    }
  }
  device_.in_last_turn = gated_;
  // Beside a device time, the call time is the lesser figure and gets the lesser share.
  const size_t calls = call_.samples_ns.size();
  call_.in_last_turn = !gated_ || calls == 0 || (calls < usual && seconds_used_ < limits_.point_s);
  if (call_.in_last_turn) {
    queue.lap_ns();
    const int64_t sample = prepared.call_sample();
    call_.info.contended += queue.lap_ns() > sample / 20 ? 1 : 0;
    call_.samples_ns.push_back(sample);
  }
  seconds_used_ += watch.seconds();
}

void Sampler::mark_throttled() {
  for (Series* series : {&device_, &call_}) {
    if (series->in_last_turn) {
      series->throttled.push_back(static_cast<uint32_t>(series->samples_ns.size() - 1));
    }
  }
}

bool Sampler::spent() const {
  const Series& series = main_series();
  const size_t count = series.samples_ns.size();
  const bool coarse =
      count > 0 && 20 * series.info.tick_ns > static_cast<uint64_t>(series.samples_ns.back());
  return count >= (coarse ? most_coarse : most) ||
         (count >= least && seconds_used_ >= limits_.point_s);
}

bool Sampler::converged() const {
  return spent() ||
         (main_series().samples_ns.size() >= usual && main_series().timing()->noise() <= quiet);
}

void Sampler::report(Measurement& measurement) const {
  measurement.device_time = gated_ ? device_.timing() : std::nullopt;
  measurement.call_time = call_.timing();
  note_disturbances(measurement);
}

}  // namespace wf
