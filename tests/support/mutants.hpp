// The lesson kernels, each with one small mistake put in.
#pragma once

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

/// Whether `check` would exit with 1.
bool is_caught(const Inspection& inspection);

}  // namespace wf::test
