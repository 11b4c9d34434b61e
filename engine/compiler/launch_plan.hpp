// The launches that make up one call of a lesson kernel. The GPU and the simulator both follow it.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/core/catalogue.hpp"

namespace wf {

enum class Buffer { input, offsets, scratch, result };

struct Pointer {
  Buffer buffer;
  uint64_t offset_bytes = 0;  // for the input, from its first element

  bool operator==(const Pointer&) const = default;
};

/// A parameter that is narrower than 64 bits takes the low ones.
using Argument = std::variant<Pointer, uint64_t>;

inline constexpr size_t max_arguments = 16;

struct Launch {
  std::string entry;  // a C++ name expression, such as "reduce<Sum<float>, float, 256>"
  uint64_t grid = 1;
  uint64_t block = 1;
  uint64_t shared_bytes = 0;  // dynamic
  bool cooperative = false;
  std::vector<Argument> arguments;
  // In two dimensions, how many of the grid's blocks and of a block's threads make a row; else 0.
  uint64_t grid_x = 0;
  uint64_t block_x = 0;
  // In three dimensions, how many such rows there are for each z; else 0.
  uint64_t grid_y = 0;
  uint64_t block_y = 0;
};

struct LaunchPlan {
  std::vector<Launch> launches;
  uint64_t scratch_bytes = 0;
  /// The start of the scratch that must be zero before the first call; each call leaves it so.
  uint64_t zeroed_bytes = 0;
  /// Where result_bytes(point) of result are after the last launch.
  Pointer result{Buffer::result};
  /// The result must be set to the identity as part of each call.
  bool result_starts_at_identity = false;
  /// For a kernel that takes no length: the input must be padded with the identity to a multiple
  /// of this, and the scratch must start as the identity.
  uint64_t padded_tile = 0;
};

/// Adds an aligned array to the plan's scratch.
Pointer reserve_scratch(LaunchPlan& plan, uint64_t bytes);

/// How many elements of padding follow an input of this length.
uint64_t padding_of(const LaunchPlan& plan, uint64_t n);

/// The bytes of a partial result as the ladder's kernels hold it, with any padding.
uint64_t partial_bytes(const Case& point);

/// The case's operator, such as "Sum<f16>", by the names of kernels/ladder/common/lesson.cuh.
std::string operator_name(const Case& point);

/// The operation of <warpfold/operations.cuh> that combines this case's partial results.
std::string accumulator_operation_name(const Case& point);

/// Every entry that a plan for this kernel and case may name, whatever its length. The first is
/// the one that does the bulk of the work.
std::vector<std::string> entries_of(const KernelInfo& kernel, const Case& point,
                                    std::optional<DeviceOperator> device = {});

/// `resident_blocks` is how many blocks of the first entry the GPU can hold at once. The case must
/// be one that the kernel supports. `device` replaces the case's operator by one with partial
/// results of the same size. A second input follows the first.
LaunchPlan plan_launches(const KernelInfo& kernel, const Case& point, uint64_t resident_blocks,
                         std::optional<DeviceOperator> device = {});

}  // namespace wf
