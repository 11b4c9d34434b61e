// The output of `warpfold estimate`. None of its columns of figures has the name of a measured one.
#pragma once

#include "engine/core/estimate.hpp"
#include "engine/formats/table.hpp"

namespace wf {

struct EstimateRow {
  Estimate estimate;
  std::string why_none;  // if this is set, the estimate has only its point
};

std::string render_estimates(std::span<const EstimateRow> rows, std::string_view gpu,
                             Format format);

/// Reads the JSON back. The points have only their axes.
std::vector<EstimateRow> estimates_from_json(std::string_view text);

}  // namespace wf
