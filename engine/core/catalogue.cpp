#include "engine/core/catalogue.hpp"

#include <algorithm>

#include "engine/core/user_kernel.hpp"
#include "engine/system/resources.hpp"

namespace wf {
namespace {

template <Op Wanted>
constexpr bool only(Op op) {
  return op == Wanted;
}

template <Op Wanted>
constexpr bool fold_or(Op op) {
  return is_fold(op) || op == Wanted;
}

constexpr bool sums_in_element_type(Type type) {
  return size_of(info_of(type).total) == size_of(type);
}

constexpr bool needs_only_combine(Op op) {
  const OpInfo& row = info_of(op);
  return row.outputs == Outputs::number && !row.device.transforms && !row.device.finalizes;
}

constexpr bool is_basic(Type type) {
  return info_of(type).basic;
}

template <Op Other>
constexpr bool basic_fold_or(Op op) {
  return fold_or<Other>(op) && info_of(op).basic;
}

constexpr bool any_shape(ShapeKind kind, Op op) {
  return kind == ShapeKind::whole || is_fold(op);
}

template <ShapeKind Wanted>
constexpr Support shaped{.shapes = [](ShapeKind kind, Op) { return kind == Wanted; }};

// What kernels support.
constexpr Support folds;
constexpr Support on_cpu{.ops = [](Op op) { return op != Op::user; },
                         .shapes = any_shape,
                         .limit = "an operator is compiled for the GPU only",
                         .runs_on = RunsOn::cpu};
constexpr Support tuned_folds{.ops = fold_or<Op::histogram>, .shapes = any_shape};
constexpr Support user_folds{
    .ops = [](Op op) { return fold_or<Op::histogram>(op) && op != Op::dot && op != Op::user; },
    .shapes = [](ShapeKind kind,
                 Op op) { return kind == ShapeKind::whole ? info_of(op).basic : is_fold(op); }};
constexpr Support streamed_folds{.ops = basic_fold_or<Op::sum>, .types = is_basic};
constexpr Support cub_folds{
    .ops = basic_fold_or<Op::histogram>, .types = is_basic, .shapes = [](ShapeKind kind, Op op) {
      return kind != ShapeKind::columns && any_shape(kind, op);
    }};
constexpr Support thrust_folds{
    .ops = basic_fold_or<Op::sort>, .types = is_basic, .shapes = [](ShapeKind kind, Op op) {
      return kind == ShapeKind::whole || (kind == ShapeKind::rows && op == Op::sum);
    }};
constexpr Support bins{.ops = only<Op::histogram>};
constexpr Support indices{.ops = finds_index, .types = is_basic};
constexpr Support stored_indices{.ops = finds_index, .types = is_basic, .churns_memory = true};
constexpr Support hardware_atomics{
    .ops = [](Op op) { return info_of(op).atomic == Atomic::instruction; },
    .limit = "the hardware has no such atomic instruction"};
constexpr Support word_sized{.ops = [](Op op) { return info_of(op).atomic != Atomic::none; },
                             .limit = "its partial result does not fit one atomic instruction"};
constexpr Support fits_input{.ops = needs_only_combine,
                             .types = sums_in_element_type,
                             .widens = false,
                             .limit = "a partial result must fit where an element was"};
constexpr Support atomic_sums{
    .ops = only<Op::sum>,
    .types = [](Type type) { return is_basic(type) && sums_in_element_type(type); },
    .widens = false,
    .min_cub = "3.2"};
constexpr Support float_sums{
    .ops = only<Op::sum>,
    .types = [](Type type) { return is_float(type) && sums_in_element_type(type); },
    .widens = false,
    .min_cub = "3.1"};
constexpr Support exact_sums{.ops = only<Op::sum>,
                             .types = [](Type type) { return is_float(type) && is_basic(type); },
                             .widens = false,
                             .limit = "it is for float sums, and rounds only once",
                             .exact = true};

constexpr bool is_built_in(Op op) {
  return op != Op::user;
}

constexpr bool has_cupy_type(Type type) {
  return type != Type::fp8 && type != Type::e5m2;
}

constexpr bool has_numpy_type(Type type) {
  return has_cupy_type(type) && type != Type::bf16;
}

constexpr bool segments_of_numbers(ShapeKind kind, Op op) {
  return kind == ShapeKind::segments ? needs_only_combine(op) : any_shape(kind, op);
}

constexpr Support numpy_calls{.ops = is_built_in,
                              .types = has_numpy_type,
                              .shapes = segments_of_numbers,
                              .runs_on = RunsOn::cpu};
constexpr Support torch_calls{
    .ops = is_built_in,
    .types = [](Type type) { return is_basic(type) || type == Type::i8 || type == Type::i16; },
    .shapes = [](ShapeKind kind, Op op) { return op == Op::mean || segments_of_numbers(kind, op); },
    .runs_on = RunsOn::either};
constexpr Support cupy_calls{
    .ops = is_built_in, .types = has_cupy_type, .shapes = [](ShapeKind kind, Op op) {
      return kind != ShapeKind::segments && any_shape(kind, op);
    }};
constexpr Support triton_sums{
    .ops = only<Op::sum>,
    .types = [](Type type) { return type == Type::f32 || type == Type::f16 || type == Type::bf16; },
    .shapes = [](ShapeKind kind,
                 Op) { return kind == ShapeKind::whole || kind == ShapeKind::rows; },
    .widens = false};
constexpr Support python_functions{
    .ops = is_built_in, .shapes = any_shape, .runs_on = RunsOn::either};

// How lesson kernels are launched.
constexpr LaunchConfig in_global{.finish = Finish::relaunch_in_input};
constexpr LaunchConfig in_shared{.dynamic_shared = true};
constexpr LaunchConfig pairs{.loads = 2, .dynamic_shared = true};
constexpr LaunchConfig warp_pairs{.loads = 2, .dynamic_shared = true, .min_block = 64};
constexpr LaunchConfig fixed_pairs{.loads = 2, .fixed_block = true, .min_block = 32};
constexpr LaunchConfig striding{
    .loads = 8, .grid_stride = true, .fixed_block = true, .min_block = 32};
constexpr LaunchConfig one_each{.finish = Finish::atomic, .queues = true};
constexpr LaunchConfig in_place_tiles{
    .finish = Finish::in_place, .loads = 8, .dynamic_shared = true};

constexpr LaunchConfig vectors(Finish finish = Finish::relaunch, bool chunked = false) {
  return {.finish = finish,
          .loads = 4,
          .vector_loads = true,
          .grid_stride = true,
          .fixed_block = true,
          .chunked = chunked,
          .min_block = 32};
}

using Text = std::string_view;

constexpr KernelInfo step(int number, Text id, Text title, Text builds_on, LaunchConfig config) {
  return {id, title, Family::ladder, number, builds_on, Provider::lesson, folds, config};
}

constexpr KernelInfo beyond(Text id, Text title, Text builds_on, LaunchConfig config,
                            Support support) {
  return {id, title, Family::beyond, 0, builds_on, Provider::lesson, support, config};
}

constexpr KernelInfo histogram(Text id, Text title, Text builds_on, bool queues = false) {
  LaunchConfig config = vectors(Finish::atomic);
  config.queues = queues;
  return {id, title, Family::histogram, 0, builds_on, Provider::lesson, bins, config};
}

template <ShapeKind Kind>
constexpr KernelInfo shape(Text id, Text title, Text builds_on, Finish finish) {
  return {id,
          title,
          Family::shapes,
          0,
          builds_on,
          Provider::lesson,
          shaped<Kind>,
          {.finish = finish, .fixed_block = true, .min_block = 32}};
}

constexpr KernelInfo library(Text id, Text title, Provider provider, Support support) {
  return {id, title, Family::library, 0, "", provider, support, {}};
}

constexpr KernelInfo python(Text id, Text title, Support support) {
  return {id, title, Family::python, 0, "", Provider::python, support, {}};
}

// clang-format off
constexpr auto kernel_table = std::to_array<KernelInfo>({
  {"cpu-sequential", "CPU, sequential", Family::ladder, 1, "", Provider::cpu, on_cpu, {}},
  step(2, "divergent-global", "Divergent, global", "", in_global),
  step(3, "divergent-shared", "Divergent, shared", "divergent-global", in_shared),
  step(4, "strided-global", "Strided, global", "divergent-global", in_global),
  step(5, "strided-shared", "Strided, shared", "divergent-shared", in_shared),
  step(6, "sequential-global", "Sequential, global", "strided-global", in_global),
  step(7, "sequential-shared", "Sequential, shared", "strided-shared", in_shared),
  step(8, "first-add", "First add on load", "sequential-shared", pairs),
  step(9, "unroll-warp", "Last warp unrolled", "first-add", warp_pairs),
  step(10, "unroll-all", "All unrolled", "unroll-warp", fixed_pairs),
  step(11, "grid-stride", "Grid stride", "unroll-all", striding),
  step(12, "vector-load", "Vector loads", "grid-stride", vectors()),
  step(13, "vector-tree", "Vector tree", "vector-load", vectors()),
  step(14, "shuffle", "Shuffle", "vector-load", vectors()),
  step(15, "shuffle-unrolled", "Shuffle, unrolled", "shuffle", vectors()),
  step(16, "vector-tree-lean", "Vector tree, lean", "vector-tree", vectors()),
  step(17, "vector-tree-shuffle", "Vector tree, shuffle", "vector-tree-lean", vectors()),
  {"thrust", "Thrust", Family::ladder, 18, "", Provider::thrust, thrust_folds, {}},

  beyond("atomic-each", "Atomic, each element", "", one_each, hardware_atomics),
  beyond("atomic-block", "Atomic, each block", "shuffle", vectors(Finish::atomic), word_sized),
  beyond("warp-reduce", "Warp reduce instruction", "shuffle", vectors(), folds),
  beyond("last-block", "Last block finishes", "shuffle", vectors(Finish::last_block), folds),
  beyond("cooperative", "Cooperative grid", "last-block", vectors(Finish::grid_sync), folds),
  beyond("in-place", "In place", "sequential-shared", in_place_tiles, fits_input),
  beyond("scattered", "Scattered chunks", "shuffle", vectors(Finish::relaunch, true), folds),

  histogram("histogram-global", "Global atomics", "", true),
  histogram("histogram-shared", "Shared atomics", "histogram-global"),
  histogram("histogram-lanes", "Bins for each lane", "histogram-shared"),

  shape<ShapeKind::rows>("row-thread", "Rows, a thread each", "", Finish::thread_each),
  shape<ShapeKind::rows>("row-warp", "Rows, a warp each", "row-thread", Finish::warp_each),
  shape<ShapeKind::rows>("row-block", "Rows, a block each", "row-warp", Finish::block_each),
  shape<ShapeKind::columns>("column-thread", "Columns, a thread each", "row-thread",
                            Finish::thread_each),
  shape<ShapeKind::columns>("column-tile", "Columns, in tiles", "column-thread",
                            Finish::column_tiles),
  shape<ShapeKind::segments>("segment-warp", "Segments, a warp each", "row-warp",
                             Finish::warp_each),
  shape<ShapeKind::segments>("segment-tile", "Segments, in tiles", "segment-warp",
                             Finish::element_tiles),

  library("cub", "CUB", Provider::cub, cub_folds),
  library("cub-atomic", "CUB, atomic", Provider::cub, atomic_sums),
  library("cub-reproducible", "CUB, reproducible", Provider::cub, float_sums),
  library("thrust-index-array", "Thrust, index array", Provider::thrust, stored_indices),
  library("thrust-index-counting", "Thrust, counting iterator", Provider::thrust, indices),

  python("torch", "PyTorch", torch_calls),
  python("cupy", "CuPy", cupy_calls),
  python("numpy", "NumPy", numpy_calls),
  python("triton", "Triton", triton_sums),

  {"tuned", "Warpfold, tuned", Family::tuned, 0, "", Provider::tuned, tuned_folds, {}},
  {"exact", "Warpfold, exact", Family::tuned, 0, "", Provider::tuned, exact_sums, {}},
  {"streamed", "Warpfold, streamed", Family::tuned, 0, "", Provider::streamed, streamed_folds, {}},
  {"cpu-parallel", "CPU, parallel", Family::cpu, 0, "cpu-sequential", Provider::cpu, on_cpu, {}},
});
// clang-format on

}  // namespace

std::string KernelInfo::source_path() const {
  std::string name(id);
  std::ranges::replace(name, '-', '_');
  switch (provider) {
    case Provider::lesson:
      return "kernels/ladder/" + name + ".cu";
    case Provider::cpu:
      return "kernels/cpu/" + name + ".hpp";
    case Provider::tuned:
      return "kernels/include/warpfold/detail/" + (id == "tuned" ? "reduce" : name) + "_kernel.cuh";
    case Provider::streamed:
      return "engine/gpu/streamed.cpp";
    case Provider::python:
      return "kernels/python/" + name + "_kernel.py";
    default:
      return "kernels/library/" + name + ".cuh";
  }
}

std::string_view KernelInfo::source() const {
  return find_resource(source_path()).value();
}

std::span<const KernelInfo> catalogue() {
  return kernel_table;
}

const KernelInfo* find_kernel(std::string_view id) {
  const auto* found = std::ranges::find(kernel_table, id, &KernelInfo::id);
  return found == kernel_table.end() ? nullptr : found;
}

KernelInfo kernel_or_user(std::string_view id) {
  if (const KernelInfo* known = find_kernel(id)) {
    return *known;
  }
  return is_python(id)
             ? python(id, id, python_functions)
             : KernelInfo{id, id, Family::beyond, 0, "", Provider::lesson, user_folds, {}};
}

bool is_python_kernel(std::string_view id) {
  return kernel_or_user(id).provider == Provider::python;
}

std::vector<std::string_view> kernel_ids() {
  std::vector<std::string_view> ids(kernel_table.size());
  std::ranges::transform(kernel_table, ids.begin(), &KernelInfo::id);
  return ids;
}

size_t kernel_rank(std::string_view id) {
  return std::ranges::find(kernel_table, id, &KernelInfo::id) - kernel_table.begin();
}

const KernelInfo& kernel_named(std::string_view id) {
  return kernel_table[index_of_id(id, kernel_ids(), "kernel")];
}

}  // namespace wf
