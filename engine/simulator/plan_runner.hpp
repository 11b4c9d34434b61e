// Runs a launch plan in the simulator, as the GPU engine does on a GPU.
#pragma once

#include <map>

#include "engine/compiler/launchable.hpp"
#include "engine/reference/generator.hpp"
#include "engine/reference/reference.hpp"
#include "engine/simulator/simulator.hpp"
#include "engine/trace/trace.hpp"

namespace wf::sim {

struct Job {
  Case point;
  LaunchPlan plan;
  std::string ptx;
  std::map<std::string, std::string> symbols;  // for each entry of the plan
  /// If set, a call on this input comes first, and leaves its state behind as on a GPU.
  Generator earlier_input;
};

struct JobOutcome {
  Trace trace;                     // without its labels and verdict
  Value result;                    // empty if the run did not end
  std::vector<std::byte> outputs;  // likewise
  Expected expected;               // empty for a user's operator
  long double sum_of_sizes = 0;    // of the input's elements
};

/// The launch of the kernel with that symbol, with each pointer at the address that is given for
/// it.
KernelCall call_of(const Launch& launch, const std::string& symbol,
                   const std::function<uint64_t(const Pointer&)>& address_of);

/// `ptx` is what the launchable's request compiles to.
Job make_job(const Launchable& launchable, const Case& point, const CompiledCode& ptx,
             uint64_t resident_blocks);

JobOutcome run_job(const Job& job, const Generator& input, bool record_steps);

/// Why the result is not the expected one; empty if it is. `bounds` is as for Answers::judge.
std::string fault_of(const JobOutcome& outcome, double bounds);

/// The input as --values takes it.
std::string list_elements(const Case& point, const Generator& input);

}  // namespace wf::sim
