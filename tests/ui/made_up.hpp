// Runs with invented figures whose right chart is known.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/plot/describe.hpp"

namespace wf {

/// A right result of a GPU kernel, on f32 in device memory. Its call takes 10 µs longer.
Measurement on_device(const std::string& kernel, uint64_t n, double device_seconds);
/// A right result with a call time only.
Measurement on_cpu(const std::string& kernel, uint64_t n, double call_seconds);

/// On a GPU named "Made-up 1000" with a peak bandwidth of 1000 GB/s and 4 MiB of L2.
Run run_of(std::vector<Measurement> points);
Described describe_run(Run run, const ChartRequest& request = {});

/// Every point of the experiment, with plausible times.
Run made_up_run(const std::string& preset);

}  // namespace wf
