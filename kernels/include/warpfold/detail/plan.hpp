// Which kernel does a job, and on what grid. There is no CUDA here, so a program that compiles the
// kernels at run time can follow the same plans. The numbers were found by search on an H100.
#pragma once

#include <algorithm>
#include <array>

#include <warpfold/detail/sizes.cuh>

namespace warpfold::detail {

/// A fold along the middle axis of outer x reduced x inner. With `segmented`, it has `outer`
/// segments of `reduced` elements in all.
struct Job {
  size_t element_bytes;
  size_t value_bytes;
  size_t inputs;
  size_t outer;
  size_t reduced;
  size_t inner;
  bool segmented = false;
};

struct Gpu {
  size_t multiprocessors = 1;
  size_t resident_blocks = 1;  // of the job's kernel, with the block of its Tuning
};

/// Every kernel takes (in, reduced, out, workspace), then a pointer to the offsets if there are
/// any, then the plan's parameters, and last the second input if there is one.
struct Plan {
  size_t blocks = 0;  // none if there is no output
  size_t threads = min_block;
  size_t workspace_bytes = 0;
  size_t parameter_count = 0;
  std::array<size_t, 7> parameters{};
};

/// The first two are one kernel with different loads.
enum class Kernel { tiny_reduce, short_reduce, reduce, short_axis, long_rows, columns, segments };

struct Tuning {
  unsigned loads;  // of 16 bytes, in flight for each thread; the kernel's template argument
  unsigned block;  // for large inputs; also the largest that the kernel takes
  unsigned blocks_per_multiprocessor = 1;
  /// Whether long inputs get more blocks than fit at once, which evens out slow multiprocessors.
  bool waves = false;
};

constexpr Tuning tuning_of(Kernel kernel, size_t value_bytes) {
  switch (kernel) {
    case Kernel::tiny_reduce:
      // Eight warps meet quickest, but more share the work on a large Value.
      return {2, value_bytes <= 4 ? min_block : 1024};
    case Kernel::short_reduce:
      return {4, 1024};
    case Kernel::reduce:
      // A large Value makes a block slow to end, so there are few.
      return value_bytes <= 16 ? Tuning{4, 512, 4, true} : Tuning{4, 512, 2};
    default:
      return {axis_loads, min_block};
  }
}

/// With more blocks, their bins would take the room that L1 needs for the loads in flight.
constexpr Tuning exact_tuning{4, min_block, 4};

/// One block that needs one round of loads is quicker than several that have to meet.
constexpr bool fits_one_block(Tuning tuning, size_t bytes) {
  return bytes / 16 <= size_t{tuning.loads} * tuning.block;
}

inline Kernel kernel_for(const Job& job) {
  const size_t row_bytes = job.reduced * job.element_bytes;
  if (job.segmented) {
    return Kernel::segments;
  }
  if (job.inner != 1) {
    const bool small = std::max(row_bytes, job.element_bytes) * job.inner <= row_tile_bytes;
    return small ? Kernel::short_axis : Kernel::columns;
  }
  if (job.outer != 1) {
    return row_bytes <= row_tile_bytes / 2 ? Kernel::short_axis : Kernel::long_rows;
  }
  if (fits_one_block(tuning_of(Kernel::tiny_reduce, job.value_bytes), row_bytes)) {
    return Kernel::tiny_reduce;
  }
  return fits_one_block(tuning_of(Kernel::short_reduce, 0), row_bytes) ? Kernel::short_reduce
                                                                       : Kernel::reduce;
}

constexpr size_t round_up(size_t a, size_t unit) {
  return divide_up(a, unit) * unit;
}

/// The 32-bit counters of a block stay in range while it reads no more elements than this.
constexpr size_t max_elements_a_block = size_t{1} << 30;
constexpr size_t max_elements = max_blocks * max_elements_a_block;

/// For any kernel that reads one whole array. `gpu` is not used if that fits one block.
inline Plan plan_array(Tuning tuning, size_t n, size_t element_bytes, Gpu gpu) {
  const size_t vectors = n * element_bytes / 16;
  if (fits_one_block(tuning, n * element_bytes)) {
    return {1, std::max<size_t>(round_up(divide_up(vectors, tuning.loads), 32), min_block)};
  }
  // A short input is all latency: small blocks, and on every multiprocessor before any gets two.
  if (vectors <= gpu.multiprocessors * 2 * min_block) {
    return {std::min(divide_up(vectors, min_block), gpu.multiprocessors), min_block};
  }
  const size_t resident =
      std::min(gpu.resident_blocks, gpu.multiprocessors * tuning.blocks_per_multiprocessor);
  const size_t rounds = divide_up(vectors, size_t{tuning.loads} * tuning.block);
  // More waves shorten the last one, but each block takes time to start and end.
  size_t waves = 1;
  while (tuning.waves && 4 * waves * waves * resident < rounds &&
         (waves + 1) * resident <= max_blocks) {
    ++waves;
  }
  const size_t blocks = std::min(std::max(rounds, gpu.multiprocessors), resident * waves);
  return {std::clamp<size_t>(blocks, divide_up(n, max_elements_a_block), max_blocks), tuning.block};
}

/// Of the workspace, for one partial result in the mailbox.
constexpr size_t slot_bytes(const Job& job) {
  return 2 * round_up(job.value_bytes, 4);
}

inline Plan plan_short_axis(const Job& job) {
  // A lane's share keeps bank conflicts few. It is larger if Values are slow to combine.
  const size_t share =
      (job.inner == 1 ? 64 / job.element_bytes : 4 * std::min<size_t>(job.inner, 16)) *
      (job.value_bytes > 16 ? 2 : 1);
  size_t lanes = 1;
  while (lanes < 32 && lanes * share < job.reduced) {
    lanes *= 2;
  }
  const size_t bytes = std::max<size_t>(job.reduced, 1) * job.inner * job.element_bytes;
  size_t matrices = std::min<size_t>(row_tile_bytes / bytes, 16 * min_block);
  matrices -= matrices > 32 ? matrices % 32 : 0;  // so that no two blocks write to one sector
  return {divide_up(job.outer, matrices), min_block, 0, 4, {job.outer, job.inner, matrices, lanes}};
}

inline Plan plan_long_rows(const Job& job, Gpu gpu) {
  // Few rows are split until there are blocks enough to keep all multiprocessors busy to the end.
  const size_t blocks = std::min(4 * gpu.resident_blocks, max_workspace_bytes / slot_bytes(job));
  const size_t rounds = divide_up(job.reduced * job.element_bytes, row_tile_bytes);
  const size_t rounds_a_block =
      std::max<size_t>(divide_up(rounds, std::max<size_t>(blocks / job.outer, 1)),
                       job.outer * rounds > gpu.resident_blocks ? 2 : 1);
  const size_t parts = divide_up(rounds, rounds_a_block);
  const size_t workspace = parts == 1 ? 0 : job.outer * parts * slot_bytes(job);
  return {job.outer * parts, min_block, workspace, 1, {parts}};
}

struct ColumnTile {
  size_t columns;
  size_t rows;
  size_t matrices;
  size_t across;  // tiles in the width of a matrix
};

/// As tall as leaves each thread `steps` loads, but at least 16 threads wide if the rows are.
inline ColumnTile column_tile(const Job& job, size_t steps) {
  const size_t run = thread_columns(job.element_bytes, job.value_bytes);
  const size_t slots = min_block * run;
  const size_t tallest = std::max<size_t>(divide_up(job.reduced, steps), 1);
  const size_t wanted = std::max(16 * run, slots / tallest / (8 * run) * (8 * run));
  const size_t across = job.inner <= std::min(2 * wanted, slots) ? 1 : divide_up(job.inner, wanted);
  const size_t columns = across == 1 ? job.inner : round_up(divide_up(job.inner, across), 8 * run);
  size_t rows = std::min(tallest, slots / columns);
  rows -= rows > run && columns % run != 0 ? rows % run : 0;  // which keeps the loads aligned
  const size_t matrices = std::min(min_block / divide_up(rows * columns, run), job.outer);
  return {columns, rows, across == 1 ? matrices : 1, across};
}

inline Plan plan_columns(const Job& job, Gpu gpu) {
  const auto tiles_of = [&](ColumnTile each) {
    return each.across * divide_up(job.outer, each.matrices);
  };
  const auto rounds_of = [&](ColumnTile each) {
    return divide_up(job.reduced, each.rows * axis_loads);
  };
  // The tile that leaves the fewest threads idle. A block's start and end take about one round.
  ColumnTile tile = column_tile(job, 2 * axis_loads);
  for (size_t steps = 3 * axis_loads; steps <= 6 * axis_loads; steps += axis_loads) {
    const ColumnTile other = column_tile(job, steps);
    if (tiles_of(other) * (rounds_of(other) + 1) < tiles_of(tile) * (rounds_of(tile) + 1)) {
      tile = other;
    }
  }

  // Few tiles are split into up to 8 waves of blocks, which get at least two rounds each.
  const size_t tiles = tiles_of(tile);
  const size_t bytes_a_block = tile.matrices * tile.columns * slot_bytes(job);
  const size_t blocks = std::min(8 * gpu.resident_blocks, max_workspace_bytes / bytes_a_block);
  const size_t parts = std::max<size_t>(std::min(blocks / tiles, rounds_of(tile) / 2), 1);
  return {tiles * parts,
          min_block,
          parts == 1 ? 0 : tiles * parts * bytes_a_block,
          7,
          {job.outer, job.inner, tile.columns, tile.rows, tile.matrices, tile.across, parts}};
}

inline Plan plan_segments(const Job& job, Gpu gpu) {
  const size_t bytes_a_block =
      min_block / 32 * (4 + slot_bytes(job));  // a ticket and two Values a warp
  const size_t tile = min_block * segment_run(job.element_bytes, job.value_bytes, job.inputs);
  const size_t blocks = std::min({divide_up(job.reduced + segment_cost * job.outer, tile),
                                  gpu.resident_blocks, max_workspace_bytes / bytes_a_block});
  return {blocks, min_block, blocks * bytes_a_block, 1, {job.outer}};
}

inline Plan plan_for(const Job& job, Gpu gpu) {
  if (job.outer == 0 || job.inner == 0) {
    return {};
  }
  const Kernel kernel = kernel_for(job);
  switch (kernel) {
    case Kernel::short_axis:
      return plan_short_axis(job);
    case Kernel::long_rows:
      return plan_long_rows(job, gpu);
    case Kernel::columns:
      return plan_columns(job, gpu);
    case Kernel::segments:
      return plan_segments(job, gpu);
    default:
      break;
  }
  Plan plan = plan_array(tuning_of(kernel, job.value_bytes), job.reduced, job.element_bytes, gpu);
  plan.workspace_bytes = (plan.blocks - 1) * slot_bytes(job);
  return plan;
}

}  // namespace warpfold::detail
