// The list of kernels. Menus, the command line, the checks and the source on screen follow from it.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/core/case.hpp"
#include "engine/core/machine.hpp"

namespace wf {

/// The heading that a kernel stands under.
enum class Family { ladder, beyond, histogram, shapes, library, python, tuned, cpu };

template <>
struct EnumTable<Family> {
  static constexpr auto what = "family";
  static constexpr auto rows = std::to_array<Named<Family>>({{Family::ladder, "ladder"},
                                                             {Family::beyond, "beyond"},
                                                             {Family::histogram, "histogram"},
                                                             {Family::shapes, "shapes"},
                                                             {Family::library, "library"},
                                                             {Family::python, "python"},
                                                             {Family::tuned, "tuned"},
                                                             {Family::cpu, "cpu"}});
};

/// What runs a kernel. A lesson is plain CUDA, compiled on demand. A Python kernel is a function
/// that is called with an array. The rest are built in.
enum class Provider { lesson, cpu, cub, thrust, tuned, streamed, python };

enum class RunsOn { gpu, cpu, either };

/// How a lesson kernel's blocks come to one result, which fixes its parameters.
enum class Finish {
  relaunch,           // (in, out, n): a partial a block, launched again until one is left
  relaunch_in_input,  // (data, out, n): the same, with the tree built in the input itself
  atomic,             // (in, out, n): `out` starts at the identity
  last_block,         // (in, partials, ticket, out, n)
  grid_sync,          // (in, partials, out, n), in a cooperative launch
  in_place,           // (data, n, stride): the result lands in data[0]
  // With an output for each row, column or segment. See engine/compiler/shape_plan.cpp.
  thread_each,
  warp_each,
  block_each,
  column_tiles,
  element_tiles,
};

/// How a lesson kernel is launched.
struct LaunchConfig {
  Finish finish = Finish::relaunch;
  unsigned loads = 1;           // a thread, at the least
  bool vector_loads = false;    // each load is 16 bytes rather than one element
  bool grid_stride = false;     // no more blocks than the GPU holds at once
  bool fixed_block = false;     // the block size is the last template argument
  bool dynamic_shared = false;  // one accumulator a thread
  bool chunked = false;         // takes the chunk size in bytes as a last parameter
  bool queues = false;  // every element waits its turn at a few addresses, so it is very slow
  unsigned min_block = 2;
};

/// The operations and types that a kernel's idea allows.
struct Support {
  bool (*ops)(Op) = is_fold;
  bool (*types)(Type) = [](Type) { return true; };
  /// The shapes that it takes for an operation.
  bool (*shapes)(ShapeKind, Op) = [](ShapeKind kind, Op) { return kind == ShapeKind::whole; };
  bool widens = true;          // has the wide accumulator
  std::string_view limit;      // why it does no more, where that is worth saying
  std::string_view min_cub;    // the first CUB version that has it
  bool exact = false;          // its float sums are correctly rounded, and are held to that
  bool churns_memory = false;  // each call allocates and frees as much as the input, or more
  RunsOn runs_on = RunsOn::gpu;
};

struct KernelInfo {
  std::string_view id;
  std::string_view title;
  Family family;
  int step;                    // on the ladder; 0 off it
  std::string_view builds_on;  // the id that its source is best read against; may be empty
  Provider provider;
  Support support;
  LaunchConfig config;

  /// Whether it needs a GPU.
  bool on_gpu() const { return support.runs_on == RunsOn::gpu; }
  bool reads(Memory memory) const {
    return support.runs_on != (memory == Memory::host ? RunsOn::gpu : RunsOn::cpu);
  }
  /// The path of its source among the resources.
  std::string source_path() const;
  std::string_view source() const;
};

/// In the order of the menus.
std::span<const KernelInfo> catalogue();
std::vector<std::string_view> kernel_ids();
/// Its place there. An unknown id comes last.
size_t kernel_rank(std::string_view id);

/// Null for an id that this version does not know, as a file may hold.
const KernelInfo* find_kernel(std::string_view id);
/// Throws an InputError that lists the ids.
const KernelInfo& kernel_named(std::string_view id);
/// The catalogue's entry, or else one that says what holds for any kernel of a user's.
KernelInfo kernel_or_user(std::string_view id);

bool is_python_kernel(std::string_view id);

/// On some shape.
bool supports(const KernelInfo& kernel, Op op, Type type);
bool supports(const KernelInfo& kernel, const InputSpec& input);

/// Whether NVRTC compiles it for this input. Otherwise it is built in.
bool compiled_on_demand(const KernelInfo& kernel, const InputSpec& input);

/// Whether the call leaves the input changed, so that it must be restored before the next.
bool destroys_input(const KernelInfo& kernel, const Case& point);

// Each of these gives the reason as a clause for a note or a tip, or nothing if all is well.

/// Why the kernel cannot do this on any machine.
std::string why_unsupported(const KernelInfo& kernel, const Case& point);
/// Why this engine cannot run the kernel at all.
std::string why_unavailable(const KernelInfo& kernel, const EngineInfo& engine);
/// Why this engine cannot put an input there.
std::string why_unavailable(Memory memory, const EngineInfo& engine);

}  // namespace wf
