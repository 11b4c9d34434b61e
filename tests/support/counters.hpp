// Points with invented counters, and kernels that are built to hit one limit each.
#pragma once

#include <string>
#include <vector>

#include "engine/core/counters.hpp"
#include "engine/core/run.hpp"

namespace wf::test {

/// A right sum of f32, on a GPU of 1000 GB/s. Nothing is busy and its warps wait for global memory,
/// unless `changes` say otherwise.
Measurement counted_point(const std::string& kernel, uint64_t n, double seconds,
                          const Counters& changes = {});

/// Steps 3, 5, 7 and 14 at 1Ki and 64Mi elements, and `cub` with no counters.
Run counted_ladder();

/// Sums ints, and does the work of the limit that the macro WORK names.
std::string bottleneck_source();

struct Bottleneck {
  LimitedBy limit;
  std::string options;  // of `warpfold run`, with that source in bottleneck.cu
};

std::vector<Bottleneck> bottlenecks();

}  // namespace wf::test
