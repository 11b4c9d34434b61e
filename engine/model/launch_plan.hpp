// The launches that make up one call of a lesson kernel. The card and the simulator both follow it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "engine/model/catalogue.hpp"

namespace wf {

enum class Buffer { input, scratch, result };

struct Pointer {
  Buffer buffer;
  uint64_t offset_bytes = 0;  // for the input, from its first element

  bool operator==(const Pointer&) const = default;
};

/// Every parameter of a lesson kernel is 64 bits wide: a pointer or a size_t.
using Argument = std::variant<Pointer, uint64_t>;

struct Launch {
  std::string entry;  // a C++ name expression, such as "reduce<Sum<float>, float, 256>"
  uint64_t grid = 1;
  uint64_t block = 1;
  uint64_t shared_bytes = 0;  // dynamic
  bool cooperative = false;
  std::vector<Argument> arguments;
};

struct LaunchPlan {
  std::vector<Launch> launches;
  uint64_t scratch_bytes = 0;
  /// The start of the scratch that must be zero before the first call; each call leaves it so.
  uint64_t zeroed_bytes = 0;
  /// Where result_bytes(point) of result are after the last launch.
  Pointer result{Buffer::result};
};

/// Every entry that a plan for this kernel and case may name, whatever its length. The first is
/// the one that does the bulk of the work.
std::vector<std::string> entries_of(const KernelInfo& kernel, const Case& point);

/// `resident_blocks` is how many blocks of the first entry the card can hold at once. The case must
/// be one that the kernel supports.
LaunchPlan plan_launches(const KernelInfo& kernel, const Case& point, uint64_t resident_blocks);

}  // namespace wf
