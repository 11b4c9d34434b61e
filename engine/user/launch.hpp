// The complete launch configuration of a user's kernel.
#pragma once

#include <array>
#include <memory>

#include "engine/compiler/launchable.hpp"
#include "engine/trace/inspection.hpp"
#include "engine/user/signature.hpp"

namespace wf::user {

inline constexpr uint64_t max_items_per_thread = 4096;
inline constexpr uint64_t max_grid_rows = 65535;
inline constexpr uint64_t max_shared_bytes = 227 * 1024;

/// How the blocks of a kernel divide the rows or columns that it reduces.
struct Tiling {
  uint64_t outputs = 1;          // that a block writes; 0 if it loops over all
  uint64_t elements = 0;         // that a block reads for one output; 0 if it loops over all
  bool strides_outputs = false;  // those loops step by the size of the grid
  bool strides_elements = false;
  bool has_y = false;            // one dimension of the grid then divides an output's elements
  bool y_picks_outputs = false;  // otherwise x does
  bool is_flat = false;          // blocks take `elements` each, whatever output those belong to

  uint64_t partial_elements = 0;   // if it leaves a partial result for each tile of that many
  bool partial_for_block = false;  // instead, however many tiles that loops over
  bool partials_by_tile = false;   // those of one tile stand side by side, not those of one output

  /// The elements that its grid covers for one output; 0 for any number.
  uint64_t covered() const { return has_y || is_flat ? 0 : elements; }
  bool leaves_partials() const { return partial_elements != 0; }
};

/// The one launch of a kernel whose shape Warpfold cannot vary.
struct ExactLaunch {
  InputSpec input;  // for its shape
  std::array<uint64_t, 3> grid{};
  uint64_t block_y = 0;  // if a block has three dimensions

  uint64_t blocks() const { return grid[0] * grid[1] * grid[2]; }
};

struct Levels;

struct UserLaunch {
  /// Set for an edit of a lesson, which is then called as that is.
  const KernelInfo* lesson = nullptr;
  std::string entry;  // for an edit of a lesson, only its name
  Signature signature;

  ShapeKind shape = ShapeKind::whole;
  Tiling tiling;                     // for rows and columns
  bool is_square = false;            // its one integer counts both
  std::optional<ExactLaunch> exact;  // in place of `tiling`

  uint64_t block = 0;
  uint64_t block_x = 0;       // if a block has two dimensions
  uint64_t cluster = 1;       // blocks
  uint64_t shared_bytes = 0;  // dynamic
  bool cooperative = false;

  uint64_t items = 1;          // elements per thread, at least
  bool strides = false;        // a grid of any size covers the input
  uint64_t grid = 0;           // of a grid-stride kernel; 0 for as many as can be resident
  bool needs_grid = false;     // it is right only in that grid
  uint64_t most_blocks = 0;    // limited by its array of partial results; 0 for no limit
  uint64_t grid_multiple = 1;  // for a second kernel that reads the partials as vectors
  bool one_block = false;      // it ignores blockIdx, so it covers one tile at most

  uint64_t unit = 1;          // the elements that its length counts as one: a vector, or a row
  bool is_matrix = false;     // its grid has two dimensions, and `unit` columns
  uint64_t fixed_length = 0;  // a constant of its file
  bool padded = false;        // though it takes a length

  Output output = Output::partials;
  uint64_t partials_per_block = 1;       // more if each warp or thread writes one
  uint64_t results = 1;                  // such as a minimum and a maximum, of which one is checked
  std::optional<uint64_t> result_index;  // of that one, if --arg gives it
  bool partial_for_cluster = false;      // and not for each block
  bool first_block_writes = false;       // the result, and no other block does
  bool narrow_output = false;            // see is_narrow_output
  bool long_output = false;              // it works in `out`, which is then as long as `in`
  bool relaunches = false;      // on its partial results; otherwise a tree kernel reduces them
  bool in_place = false;        // it has no `out`, and leaves its result or its partials in `in`
  uint64_t partial_stride = 0;  // between such partials, or first `results`; else 0
  bool writes_input = false;
  std::string result_variable;  // the __device__ variable that stands for `out`, if one does

  /// Another kernel, which reduces the partials of this one.
  std::shared_ptr<const UserLaunch> second;
  /// Set if a loop of its host code launches it once for each level of the tree.
  std::shared_ptr<const Levels> levels;

  bool takes_length() const {
    return lesson != nullptr || levels || signature.find(Role::length) != nullptr;
  }
  bool is_padded() const { return padded || (!takes_length() && fixed_length == 0 && !exact); }
  bool clears_scratch() const;
  /// Whether its length is behind a pointer.
  bool loads_length() const;
  bool takes_middle_axis() const;
  uint64_t tile() const { return block * items; }
  const UserLaunch& last() const { return second ? *second : *this; }
  /// Whether the finishing kernel runs after it, at least for long inputs.
  bool needs_finisher() const;
};

/// What to compile. The user's own kernels come first.
std::vector<std::string> entries_for(const UserLaunch& config, const Case& point);

/// The lengths for which it can be launched.
Coverage launchable_lengths(const UserLaunch& config, const Case& point);

/// `request` has the entries of entries_for. Throws an InputError for an invalid configuration.
Launchable make_launchable(const UserLaunch& config, const Case& point, CompileRequest request);

/// A launchable of make_launchable, for another size or shape of the same case.
Launchable reshaped(const UserLaunch& config, const Case& point, const Launchable& made);

}  // namespace wf::user
