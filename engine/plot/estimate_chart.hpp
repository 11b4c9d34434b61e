#pragma once

#include "engine/formats/estimate_table.hpp"
#include "engine/plot/chart.hpp"

namespace wf {

struct EstimatedKernel {
  std::string name;
  std::vector<EstimateRow> rows;  // by rising size
};

/// Bandwidth over size: the estimates, and the curves that were recorded on that GPU for the same
/// job as the last kernel's. `baseline` is a further kernel to show if it was recorded. No dot of
/// an estimate has a Source. It reads the recorded runs, so it takes a moment.
Chart describe_estimates(std::span<const EstimatedKernel> kernels, std::string_view gpu,
                         std::string_view baseline);

}  // namespace wf
