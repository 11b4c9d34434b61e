// Finds the fastest of many variants of a kernel, with few samples of the slow ones.
#pragma once

#include <functional>
#include <span>

#include "engine/core/run.hpp"

namespace wf {

/// Gives a point for each case, in any order; fewer if it was stopped.
using MeasureCases =
    std::function<std::vector<Measurement>(const std::vector<Case>&, SamplingLimits)>;

/// Times the variants, which share an input, in rounds. Each round takes fresh samples of the best
/// of the round before, so a lucky sample cannot pick the winner. The baselines join the last.
/// Returns the latest point of each case that was reached.
std::vector<Measurement> race_variants(const std::vector<Case>& variants,
                                       const std::vector<Case>& baselines,
                                       const MeasureCases& measure);

/// Whether `a` ranks before `b`: it is right, reached a later round, or was faster in the same.
bool ranks_before(const Measurement& a, const Measurement& b);

/// "ITEMS=4, block 256". The block size is left out if the case has none.
std::string describe_variant(const UserKernel& kernel, const Case& point);

}  // namespace wf
