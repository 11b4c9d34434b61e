// Ranks the variants that `tune` has checked, and prints them with the best first.
#pragma once

#include <map>

#include "app/command/command.hpp"
#include "engine/client/engine_client.hpp"
#include "engine/core/run.hpp"
#include "engine/formats/table.hpp"

namespace wf {

/// The variants on one input. Those that the simulator turned down have their status already.
struct VariantGroup {
  std::vector<Measurement> variants;
  std::vector<Case> baselines;
};

Exit rank_by_estimate(std::map<InputSpec, VariantGroup>& groups,
                      const std::vector<UserKernel>& kernels, Format format, const StopFlag& stop);

/// `run` and `job` have the user kernels, and no points or cases yet.
Exit rank_by_measuring(const std::map<InputSpec, VariantGroup>& groups, Run run,
                       EngineClient& client, Job job, const Arguments& arguments,
                       const StopFlag& stop);

}  // namespace wf
