#pragma once

#include "engine/core/case.hpp"
#include "engine/core/limited_by.hpp"

namespace wf {

/// A device time that a model predicts. It is no Measurement, so no run can hold it.
struct Estimate {
  Case point;
  double seconds = 0;
  LimitedBy limited_by = LimitedBy::launch;

  bool operator==(const Estimate&) const = default;
};

}  // namespace wf
