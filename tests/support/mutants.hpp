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

/// The usual block size, and those at which the remaining mistakes first change anything.
inline constexpr auto mutant_blocks = std::to_array<uint64_t>({256, 64, 2, 512});

/// Whether `check --block` would exit with 1.
bool is_caught(const Mutant& mutant, uint64_t block);

}  // namespace wf::test
