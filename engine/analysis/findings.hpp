#pragma once

#include <string>

#include "engine/core/run.hpp"

namespace wf {

/// Where a GPU kernel overtakes the CPU, judged by call times, which include any transfer.
struct Crossover {
  Case gpu;                        // the kernel, operation and memory kind, at its largest size
  std::string cpu_kernel;          // the fastest at that size
  std::optional<uint64_t> from_n;  // the GPU wins at this measured size and at every larger one
  double speedup = 0;              // at the largest size
};

/// One for each series of GPU points that has CPU points of the same operation, type and sizes.
std::vector<Crossover> crossovers(const Run& run);

/// What an experiment set out to find, worked out from its points: the ratios of `versus`, or the
/// sizes from which the GPU wins in `memory`. Empty for any other run.
std::string findings_of(const Run& run);

}  // namespace wf
