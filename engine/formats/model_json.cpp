#include "engine/formats/model_json.hpp"

namespace wf {

JsonText to_json(const GpuInfo& gpu) {
  return JsonObject()
      .add("name", gpu.name)
      .add_unless("compute_capability", gpu.compute_capability)
      .add_unless("multiprocessors", gpu.multiprocessors)
      .add_unless("memory_bytes", gpu.memory_bytes)
      .add_unless("l2_bytes", gpu.l2_bytes)
      .add_unless("pin_rate_gb_s", gpu.peak_gb_s)
      .add("has_watchdog", gpu.has_watchdog)
      .finish();
}

GpuInfo read_gpu(Json json) {
  GpuInfo gpu{.name = json["name"].text()};
  json.read("compute_capability", gpu.compute_capability);
  json.read("multiprocessors", gpu.multiprocessors);
  json.read("memory_bytes", gpu.memory_bytes);
  json.read("l2_bytes", gpu.l2_bytes);
  json.read_amount("pin_rate_gb_s", gpu.peak_gb_s);
  json.read("has_watchdog", gpu.has_watchdog);
  return gpu;
}

JsonText to_json(const Platform& platform) {
  return JsonObject()
      .add("program", platform.program)
      .add("cpu", platform.cpu)
      .add_unless("cpu_threads", platform.cpu_threads)
      .add("driver", platform.driver)
      .add("toolkit", platform.toolkit)
      .add("cub", platform.cub)
      .finish();
}

Platform read_platform(Json json) {
  Platform platform;
  json.read("program", platform.program);
  json.read("cpu", platform.cpu);
  json.read("cpu_threads", platform.cpu_threads);
  json.read("driver", platform.driver);
  json.read("toolkit", platform.toolkit);
  json.read("cub", platform.cub);
  return platform;
}

JsonText to_json(const Sweep& sweep) {
  JsonObject json;
  for (const SweepOption& option : sweep_options()) {
    json.add_unless(option.name, option.spell(sweep));
  }
  if (sweep.patterns == std::vector{Pattern::values} && sweep.source.empty()) {
    json.add("values", "");
  }
  return json.finish();
}

Sweep read_sweep(Json json) {
  Sweep sweep;
  for (const SweepOption& option : sweep_options()) {
    if (const auto member = json.find(option.name)) {
      set_option(sweep, option.name, member->text());
    }
  }
  return sweep;
}

JsonText to_json(const SamplingLimits& sampling) {
  return JsonObject()
      .add("point_s", sampling.point_s)
      .add("slow_call_s", sampling.slow_call_s)
      .finish();
}

SamplingLimits read_sampling_limits(Json json) {
  SamplingLimits sampling;
  json.read_amount("point_s", sampling.point_s);
  json.read_amount("slow_call_s", sampling.slow_call_s);
  return sampling;
}

}  // namespace wf
