#include "tests/ui/made_up.hpp"

#include <cmath>

#include "engine/core/catalogue.hpp"
#include "engine/formats/built_in.hpp"

namespace wf {
namespace {

/// Its quartiles lie a tenth on either side.
Timing around(double seconds) {
  const auto ns = [&](double factor) { return std::llround(seconds * factor * 1e9); };
  return Timing({ns(0.9), ns(0.9), ns(1), ns(1.1), ns(1.1)});
}

Measurement plausible(const Case& point) {
  if (is_managed(point.memory)) {
    return unmeasured(point, Status::skipped, "managed memory is turned off");
  }
  const KernelInfo& kernel = kernel_named(point.kernel);
  const double gb_s = kernel.step > 0 ? 50.0 * kernel.step : 900;
  const double seconds = 4e-6 + static_cast<double>(point.bytes()) / gb_s / 1e9;
  Measurement m = (kernel.on_gpu() ? on_device : on_cpu)(point.kernel, point.n, seconds);
  m.point = point;
  m.rel_error = 1e-12 * std::sqrt(static_cast<double>(point.n)) * gb_s;
  m.phases = {
      {seconds, 2 * seconds, crosses_bus(point.memory) ? seconds : 0, seconds, 1e-5, seconds}};
  m.device_free = {uint64_t{70} << 30, uint64_t{69} << 30, uint64_t{70} << 30};
  return m;
}

}  // namespace

Measurement on_device(const std::string& kernel, uint64_t n, double device_seconds) {
  return {.point = {{.n = n}, kernel},
          .device_time = around(device_seconds),
          .call_time = around(device_seconds + 10e-6),
          .peak_gb_s = 1000};
}

Measurement on_cpu(const std::string& kernel, uint64_t n, double call_seconds) {
  return {.point = {{.memory = Memory::host, .n = n}, kernel}, .call_time = around(call_seconds)};
}

Run run_of(std::vector<Measurement> points) {
  return {.date = "2031-05-17T09:30:00Z",
          .platform = {.program = "0.1.0", .cpu = "Made-up CPU"},
          .gpu = GpuInfo{.name = "Made-up 1000", .l2_bytes = 4 << 20, .peak_gb_s = 1000},
          .points = std::move(points)};
}

Described describe_run(Run run, const ChartRequest& request) {
  return describe_chart({std::make_shared<const Run>(std::move(run))}, request);
}

Run made_up_run(const std::string& preset) {
  Run run = run_of({});
  run.preset = preset;
  run.sweeps = preset_named(preset).sweeps;
  run.sampling = preset_named(preset).sampling;
  for (const Case& point : expand(run.sweeps)) {
    run.points.push_back(plausible(point));
  }
  return run;
}

}  // namespace wf
