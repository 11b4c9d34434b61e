#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/core/measurement.hpp"

namespace wf {

struct Progress {
  Case current;
  size_t done = 0;
  size_t total = 0;
  std::optional<double> seconds_left;  // empty until there is something to go by
};

/// "shuffle at 16Mi, 61 of 110, about 6 s left".
std::string describe(const Progress& progress);

/// Guesses the time left from the time spent. Sizes rise through a sweep, so counting points alone
/// would promise far too little.
class Forecast {
 public:
  explicit Forecast(std::span<const Case> cases);

  void finished(const Measurement& measurement);
  std::optional<double> seconds_left(double seconds_spent) const;

 private:
  double work_done_ = 0;
  double work_left_ = 0;
};

}  // namespace wf
