// The lesson kernels, each with one small mistake put in.
#pragma once

#include <array>
#include <vector>

#include "engine/trace/inspection.hpp"

namespace wf::test {

struct Mutant {
  std::string_view lesson;
  std::string_view kind;
  std::string line;  // as it is after the change, with no indent
  UserKernel kernel;
  RequestedCase requested;  // an operation and a type that such a mistake would spoil

  /// Why it behaves as the lesson does; empty unless that is known.
  std::string_view why_harmless() const;
};

/// Every rule at every place where it applies.
std::vector<Mutant> mutants();

struct Setting {
  uint64_t block;
  uint64_t offset = 0;
};

/// The default, and then those without which some mistakes change nothing.
inline constexpr auto mutant_settings = std::to_array<Setting>({{256}, {64}, {256, 1}, {2}, {512}});

/// Whether `check --block --offset` would exit with 1.
bool is_caught(const Mutant& mutant, Setting setting);

}  // namespace wf::test
