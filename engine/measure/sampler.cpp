#include "engine/measure/sampler.hpp"

#include "engine/system/stopwatch.hpp"
#include "engine/text/text.hpp"

namespace wf {

std::optional<Timing> Sampler::Series::timing() const {
  return samples_ns.empty() ? std::nullopt : std::optional(Timing(samples_ns, throttled));
}

void Sampler::take_turn(PreparedKernel& prepared) {
  const Stopwatch watch;
  if (gated_) {
    const auto sample = prepared.device_sample();
    gated_ = sample.has_value();
    if (gated_) {
      device_.samples_ns.push_back(*sample);
    }
  }
  device_.in_last_turn = gated_;
  // Beside a device time, the call time is the lesser figure and gets the lesser share.
  const size_t calls = call_.samples_ns.size();
  call_.in_last_turn = !gated_ || calls == 0 || (calls < usual && seconds_used_ < limits_.point_s);
  if (call_.in_last_turn) {
    call_.samples_ns.push_back(prepared.call_sample());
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
  const size_t count = main_series().samples_ns.size();
  return count >= most || (count >= least && seconds_used_ >= limits_.point_s);
}

bool Sampler::converged() const {
  return spent() ||
         (main_series().samples_ns.size() >= usual && main_series().timing()->noise() <= quiet);
}

void Sampler::report(Measurement& measurement) const {
  measurement.device_time = gated_ ? device_.timing() : std::nullopt;
  measurement.call_time = call_.timing();
  if (const size_t throttled = main_series().throttled.size(); throttled > 0) {
    append(measurement.note, "; ",
           "the GPU was throttled in " + std::to_string(throttled) + " of " +
               std::to_string(main_series().samples_ns.size()) + " samples");
  }
}

}  // namespace wf
