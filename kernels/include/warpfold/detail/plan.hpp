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

enum class Kernel { short_reduce, reduce, short_rows, long_rows, columns, segments };

struct Tuning {
  unsigned loads;  // of 16 bytes, in flight for each thread; the kernel's template argument
  unsigned block;  // for large inputs; also the largest that the kernel takes
  unsigned blocks_per_multiprocessor = 1;
  /// Whether long inputs get more blocks than fit at once, which evens out slow multiprocessors.
  bool waves = false;
};

constexpr Tuning tuning_of(Kernel kernel, size_t value_bytes) {
  if (kernel == Kernel::short_reduce) {
    return {4, 1024};
  }
  // A large Value is slow to combine, so more elements are folded before each combine().
  return kernel == Kernel::reduce ? Tuning{value_bytes > 8 ? 4U : 2U, 512, 4, true}
                                  : Tuning{axis_loads, min_block};
}

/// One block that needs one round of loads is quicker than several that have to meet.
constexpr bool fits_one_block(Tuning tuning, size_t bytes) {
  return bytes / 16 <= size_t{tuning.loads} * tuning.block;
}

constexpr size_t longest_short_row = 1024;  // tuned

inline Kernel kernel_for(const Job& job) {
  const size_t row_bytes = job.reduced * job.element_bytes;
  if (job.segmented) {
    return Kernel::segments;
  }
  if (job.inner != 1) {
    return Kernel::columns;
  }
  if (job.outer != 1) {
    return row_bytes <= longest_short_row ? Kernel::short_rows : Kernel::long_rows;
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
  const size_t rounds_a_block = 32 / tuning.loads;  // enough to hide a block's start and end
  const size_t waves =
      tuning.waves ? std::min(rounds / rounds_a_block, size_t{max_blocks}) / resident : 1;
  const size_t blocks =
      std::min(std::max(rounds, gpu.multiprocessors), resident * std::max<size_t>(waves, 1));
  return {std::clamp<size_t>(blocks, divide_up(n, max_elements_a_block), max_blocks), tuning.block};
}

/// Of the workspace, for a ticket and `values` partial results.
constexpr size_t partial_bytes(const Job& job, size_t values) {
  return 4 + values * round_up(job.value_bytes, 4);
}

constexpr size_t lane_bytes = 64;  // tuned

inline Plan plan_short_rows(const Job& job) {
  const size_t row_bytes = std::max<size_t>(job.reduced, 1) * job.element_bytes;
  size_t lanes = 1;
  while (lanes < 32 && lanes * lane_bytes < row_bytes) {
    lanes *= 2;
  }
  size_t rows = std::min<size_t>(row_tile_bytes / row_bytes, 16 * min_block);
  rows -= rows > 32 ? rows % 32 : 0;  // so that no two blocks write to one sector
  return {divide_up(job.outer, rows), min_block, 0, 3, {job.outer, rows, lanes}};
}

constexpr size_t longest_warp_row = 8192;  // tuned
constexpr size_t row_waves = 4;            // tuned
constexpr size_t least_row_rounds = 2;     // tuned

inline Plan plan_long_rows(const Job& job, Gpu gpu) {
  constexpr size_t warps = min_block / 32;
  const size_t row_bytes = job.reduced * job.element_bytes;
  if (row_bytes <= longest_warp_row && job.outer >= warps * gpu.multiprocessors) {
    return {divide_up(job.outer, warps), min_block, 0, 3, {job.outer, 32, 1}};
  }
  // Few rows are split until there are blocks enough to keep all multiprocessors busy to the end.
  const size_t blocks =
      std::min(row_waves * gpu.resident_blocks, max_workspace_bytes / partial_bytes(job, 1));
  const size_t rounds = divide_up(row_bytes, row_tile_bytes);
  const size_t rounds_a_block =
      std::max(divide_up(rounds, std::max<size_t>(blocks / job.outer, 1)),
               job.outer * rounds > gpu.resident_blocks ? least_row_rounds : 1);
  const size_t parts = divide_up(rounds, rounds_a_block);
  const size_t workspace = parts == 1 ? 0 : job.outer * parts * partial_bytes(job, 1);
  return {job.outer * parts, min_block, workspace, 3, {job.outer, min_block, parts}};
}

constexpr size_t tile_threads = 32;        // tuned
constexpr size_t least_steps = 8;          // tuned
constexpr size_t column_waves = 1;         // tuned
constexpr size_t least_column_rounds = 2;  // tuned

inline Plan plan_columns(const Job& job, Gpu gpu) {
  const size_t run = thread_columns(job.element_bytes, job.value_bytes);
  const size_t slots = min_block * run;

  // A tile is as tall as leaves each thread a few steps, but wide enough for a warp to coalesce.
  const size_t tallest = std::max<size_t>(job.reduced / least_steps, 1);
  const size_t wanted = std::max(tile_threads * run, slots / tallest / (8 * run) * (8 * run));
  const size_t across = job.inner <= std::min(2 * wanted, slots) ? 1 : divide_up(job.inner, wanted);
  const size_t columns = across == 1 ? job.inner : round_up(divide_up(job.inner, across), 8 * run);
  size_t rows = std::min(tallest, slots / columns);
  rows -= rows > run && columns % run != 0 ? rows % run : 0;  // which keeps the loads aligned
  const size_t slabs =
      across == 1 ? std::min(min_block / divide_up(rows * columns, run), job.outer) : 1;
  const size_t tiles = across * divide_up(job.outer, slabs);

  const size_t bytes_a_block = partial_bytes(job, slabs * columns);
  const size_t blocks =
      std::min(column_waves * gpu.resident_blocks, max_workspace_bytes / bytes_a_block);
  const size_t rounds = divide_up(job.reduced, rows * axis_loads);
  const size_t parts = std::max<size_t>(std::min(blocks / tiles, rounds / least_column_rounds), 1);
  return {tiles * parts,
          min_block,
          parts == 1 ? 0 : tiles * parts * bytes_a_block,
          7,
          {job.outer, job.inner, columns, rows, slabs, across, parts}};
}

constexpr size_t segment_waves = 1;  // tuned

inline Plan plan_segments(const Job& job, Gpu gpu) {
  const size_t bytes_a_block = min_block / 32 * partial_bytes(job, 2);
  const size_t tile = min_block * segment_run(job.element_bytes, job.value_bytes, job.inputs);
  const size_t blocks =
      std::min({divide_up(job.reduced + segment_cost * job.outer, tile),
                segment_waves * gpu.resident_blocks, max_workspace_bytes / bytes_a_block});
  return {blocks, min_block, blocks * bytes_a_block, 1, {job.outer}};
}

inline Plan plan_for(const Job& job, Gpu gpu) {
  if (job.outer == 0 || job.inner == 0) {
    return {};
  }
  const Kernel kernel = kernel_for(job);
  switch (kernel) {
    case Kernel::short_rows:
      return plan_short_rows(job);
    case Kernel::long_rows:
      return plan_long_rows(job, gpu);
    case Kernel::columns:
      return plan_columns(job, gpu);
    case Kernel::segments:
      return plan_segments(job, gpu);
    case Kernel::short_reduce:
    case Kernel::reduce:
      break;
  }
  Plan plan = plan_array(tuning_of(kernel, job.value_bytes), job.reduced, job.element_bytes, gpu);
  plan.workspace_bytes = (plan.blocks - 1) * 2 * round_up(job.value_bytes, 4);
  return plan;
}

}  // namespace warpfold::detail
