// Finds a kernel's shape by watching a few of its blocks in the simulator.
#pragma once

#include "engine/user/launch.hpp"

namespace wf::user {

/// Of a reduction in two launches, the second reads the partials of the first. `exact` is the
/// only stage of an exact launch.
enum class Stage { only, first, second, exact };

/// What the file's host code says about the launch.
struct SourceHints {
  std::vector<uint64_t> possible_lengths;
  bool is_launched = false;
  uint64_t grid = 0;  // of that launch, if it is a constant
  Stage stage = Stage::only;
  bool twin_has_one_block = false;  // it, or else a kernel with the same parameters
  bool counts_vectors = false;      // with its length, though its pointer may be to elements
  uint64_t length_per_block = 0;    // by which that launch sizes its grid, if it does
  uint64_t named_length = 0;        // the greatest of the possible lengths that is named like one
  /// For each parameter: "n" if --arg says so, or else the size that the host allocates, if known.
  std::vector<std::string> allocations;
};

// Some of the reasons that observe() gives. A bug in a reduction can cause any of them.
inline constexpr const char* writes_as_much = "it writes as much as it reads";
inline constexpr const char* reads_nothing = "it reads no array";
inline constexpr const char* writes_nothing = "it writes no result";

/// Sets the pointers' roles, the elements per thread and the kind of output. It looks at memory
/// accesses, not results, so it works for a kernel with a bug too. If the simulator cannot run the
/// kernel, it looks at the PTX. Returns why the kernel is not a reduction, or an empty string.
std::string observe(UserLaunch& config, const Case& point, const CompiledCode& ptx,
                    const SourceHints& hints);

/// Doubles the dynamic shared memory, up to three times, if the kernel fills and uses more.
uint64_t shared_bytes_needed(const UserLaunch& config, const Case& point, const CompiledCode& ptx);

/// Whether a kernel that is given the length n reads n * n elements.
bool reads_square(UserLaunch config, const Case& point, const CompiledCode& ptx);

}  // namespace wf::user
