// Measuring some points of a run a second time.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/session/plan.hpp"

namespace wf {

/// Why a new measurement of the point could not stand among the run's others; empty if it can.
/// `here` is a run of the engine that would measure it, with or without points.
std::string why_not_again(const Run& run, const Case& point, const Run& here);

/// A sweep for each, which expands to that point alone.
std::vector<Sweep> sweeps_for(std::span<const Case> points);

/// Measures those points of the run, with more time for each than it had.
Plan plan_again(const Run& run, std::span<const Case> points);

/// A copy of `run` in which the points of `again` take the place of their earlier selves, each with
/// a note that says so. A point that is now skipped keeps its earlier figures, and a wrong result
/// stays whatever follows it.
Run with_points_again(Run run, const Run& again);

}  // namespace wf
