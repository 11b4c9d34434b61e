// Runs a launch plan in the simulator, as the GPU engine does on a card.
#pragma once

#include <map>

#include "engine/host/generator.hpp"
#include "engine/host/reference.hpp"
#include "engine/model/launch_plan.hpp"
#include "engine/model/trace.hpp"

namespace wf::sim {

struct Job {
  Case point;
  LaunchPlan plan;
  std::string ptx;
  std::map<std::string, std::string> symbols;  // for each entry of the plan
  /// For a kernel with no length: the input is padded with the identity to a multiple of this,
  /// and the scratch starts as the identity.
  uint64_t padded_tile = 0;
  bool result_starts_at_identity = false;
};

struct JobOutcome {
  Trace trace;   // without its labels and verdict
  Value result;  // empty if the run did not end
  Expected expected;
  long double sum_of_sizes = 0;  // of the input's elements
};

JobOutcome run_job(const Job& job, const Generator& input, bool record_steps);

}  // namespace wf::sim
