// From a workload to a time. docs/why-slow.md describes the model.
#pragma once

#include <span>

#include "engine/core/estimate.hpp"
#include "engine/estimate/workload.hpp"

namespace wf {

/// The constants that `estimate_benchmark` fits to a GPU's recorded runs. Cycles are those of a
/// multiprocessor.
struct FittedConstants {
  double first_launch_us;
  double next_launch_us;
  double block_start_ns;  // between two blocks, on the whole GPU
  double dram_share;      // of the peak bandwidth
  double l2_line_ps;      // on the whole GPU
  double integer_atomic_ns;
  double float_atomic_ns;
  // What each costs a multiprocessor.
  double issue_cycles;
  double wavefront_cycles;
  double l1_line_cycles;
  double barrier_issue_cycles;
  // Latencies.
  double arithmetic_factor;
  double shared_cycles;
  double l1_cycles;
  double l2_cycles;
  double dram_cycles;
  double barrier_cycles;
  /// The p of the p-norm that combines the limits: 1 would add them, and infinity take the largest.
  double overlap;
};

struct GpuModel {
  std::string_view id;  // as its recorded runs are named
  // As those runs state them.
  uint64_t memory_bytes;
  uint64_t l2_bytes;
  double clock_mhz;
  double peak_gb_s;
  double bus_gb_s;

  FittedConstants fitted;
};

std::span<const GpuModel> gpu_models();
/// Throws an InputError that lists the ids.
const GpuModel& gpu_model(std::string_view id);

Estimate predict(const Workload& workload, const Case& point, const GpuModel& gpu);

}  // namespace wf
