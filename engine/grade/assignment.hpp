// What a lecturer asks of a class. docs/grading.md describes the file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/trace/inspection.hpp"

namespace wf::grading {

inline constexpr size_t max_lengths = 1000;
/// Of all lengths together.
inline constexpr uint64_t max_elements = uint64_t{1} << 21;

struct Ceiling {
  CountField count;
  uint64_t most = 0;
};

struct SpeedGoal {
  Case baseline;
  double at_least = 0;  // the baseline's time over the submission's
};

struct Assignment {
  std::string text;  // that it was read from
  std::string title;
  RequestedCase requested;  // its sizes rise
  std::string entry;        // empty for every kernel that reduces
  uint64_t architecture = 0;
  std::string files = "*";  // a shell pattern for the names of submissions in a folder
  double points = 1;

  bool no_races = false;
  std::vector<Ceiling> ceilings;
  std::optional<SpeedGoal> speed;
};

/// Throws an InputError that names the line. An unknown key is one, as it may be a requirement that
/// is misspelt.
Assignment parse_assignment(std::string text);

}  // namespace wf::grading
