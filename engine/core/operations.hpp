// The operations. All but the histogram and the sort are folds: each element is transformed into a
// partial result, those are combined, and the last one is finalized.
#pragma once

#include "engine/core/types.hpp"

namespace wf {

enum class Op {
  sum,
  product,
  min,
  max,
  argmin,
  argmax,
  histogram,
  sort,
  sum_squares,
  norm,
  dot,
  mean,
  variance,
  absmax,
  minmax,
  logsumexp,
  user
};

enum class Outputs { number, index, range, bins, sorted_input };
/// How engine/reference finds the right answer.
enum class Formula {
  sum,
  product,
  least,
  greatest,
  counts,
  keys,
  products,
  norm,
  mean,
  variance,
  magnitude,
  range,
  logsumexp,
  user
};
/// What engine/reference/check_inputs.cpp makes to show a dropped or doubled element.
enum class Checks {
  terms,
  factors,
  extremes,
  any_bits,
  products,
  ranges,
  few_terms,
  exponents,
  small
};
/// How kernels/ladder/common/atomics.cuh combines two partial results.
enum class Atomic { none, compare_and_swap, instruction };

/// An operator of <warpfold/operations.cuh>, as far as launching it goes.
struct DeviceOperator {
  std::string_view name;  // also in kernels/dispatch.hpp
  unsigned inputs = 1;
  bool transforms = false;  // its load() does more than convert, so partial results must skip it
  bool finalizes = false;
};

struct OpInfo {
  Op value;
  std::string_view id;
  DeviceOperator device;
  std::string_view wide_operator;  // under --accumulate wide; empty where that does not apply
  Outputs outputs = Outputs::number;
  Scalar TypeInfo::* accumulator = &TypeInfo::total;
  double identity = 0;  // an infinity stands for the limit of an integer type
  Atomic atomic = Atomic::none;
  Formula reference = Formula::sum;
  Checks checks = Checks::terms;
  bool basic = false;  // CUB, Thrust, streamed and users' kernels may have it
  Type default_type = Type::f32;
  std::string_view type_limit;  // if it takes no other type, the message that says so
  /// For a whole array. Those that lack the operation or the type are left out.
  std::string_view default_kernels =
      "cpu-sequential divergent-shared sequential-shared shuffle thrust cub tuned";
};

template <>
struct EnumTable<Op> {
  static constexpr auto what = "operation";
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  // clang-format off
  static constexpr auto rows = std::to_array<OpInfo>({
    {.value = Op::sum, .id = "sum", .device = {"Sum"}, .wide_operator = "WideSum",
     .atomic = Atomic::instruction, .basic = true},
    {.value = Op::product, .id = "product", .device = {"Product"}, .identity = 1,
     .atomic = Atomic::compare_and_swap, .reference = Formula::product, .checks = Checks::factors,
     .basic = true},
    {.value = Op::min, .id = "min", .device = {"Min"}, .accumulator = &TypeInfo::ordered,
     .identity = infinity, .atomic = Atomic::instruction, .reference = Formula::least,
     .checks = Checks::extremes, .basic = true},
    {.value = Op::max, .id = "max", .device = {"Max"}, .accumulator = &TypeInfo::ordered,
     .identity = -infinity, .atomic = Atomic::instruction, .reference = Formula::greatest,
     .checks = Checks::extremes, .basic = true},
    {.value = Op::argmin, .id = "argmin", .device = {"ArgMin"}, .outputs = Outputs::index,
     .accumulator = &TypeInfo::ordered, .identity = infinity, .reference = Formula::least,
     .checks = Checks::extremes, .basic = true},
    {.value = Op::argmax, .id = "argmax", .device = {"ArgMax"}, .outputs = Outputs::index,
     .accumulator = &TypeInfo::ordered, .identity = -infinity, .reference = Formula::greatest,
     .checks = Checks::extremes, .basic = true},
    {.value = Op::histogram, .id = "histogram", .device = {"histogram"}, .outputs = Outputs::bins,
     .reference = Formula::counts, .checks = Checks::any_bits, .basic = true,
     .default_type = Type::u8, .type_limit = "histograms are of u8 only", .default_kernels =
         "cpu-sequential histogram-global histogram-shared histogram-lanes cub tuned"},
    {.value = Op::sort, .id = "sort", .device = {"sort"}, .outputs = Outputs::sorted_input,
     .reference = Formula::keys, .checks = Checks::any_bits, .basic = true,
     .default_type = Type::i32, .type_limit = "sorting is of i32 only",
     .default_kernels = "cpu-parallel thrust"},
    {.value = Op::sum_squares, .id = "sum-squares", .device = {"SumSquares", 1, true},
     .atomic = Atomic::instruction, .reference = Formula::products, .checks = Checks::products},
    {.value = Op::norm, .id = "norm", .device = {"Norm", 1, true, true},
     .accumulator = &TypeInfo::real, .reference = Formula::norm, .checks = Checks::few_terms},
    {.value = Op::dot, .id = "dot", .device = {"Dot", 2, true}, .atomic = Atomic::instruction,
     .reference = Formula::products, .checks = Checks::products},
    {.value = Op::mean, .id = "mean", .device = {"Mean", 1, true, true},
     .accumulator = &TypeInfo::real, .reference = Formula::mean, .checks = Checks::few_terms},
    {.value = Op::variance, .id = "variance", .device = {"Variance", 1, true, true},
     .accumulator = &TypeInfo::real, .reference = Formula::variance, .checks = Checks::few_terms},
    {.value = Op::absmax, .id = "absmax", .device = {"AbsMax", 1, true},
     .accumulator = &TypeInfo::magnitude, .reference = Formula::magnitude,
     .checks = Checks::ranges},
    {.value = Op::minmax, .id = "minmax", .device = {"MinMax", 1, true}, .outputs = Outputs::range,
     .accumulator = &TypeInfo::ordered, .reference = Formula::range, .checks = Checks::ranges},
    {.value = Op::logsumexp, .id = "logsumexp", .device = {"LogSumExp", 1, true, true},
     .accumulator = &TypeInfo::real, .reference = Formula::logsumexp, .checks = Checks::exponents},
    {.value = Op::user, .id = "user", .device = {"UserOperator", 1, true, true},
     .reference = Formula::user, .checks = Checks::small},
  });
  // clang-format on
};

enum class Accumulate { native, wide };

template <>
struct EnumTable<Accumulate> {
  static constexpr auto what = "accumulator";
  static constexpr auto rows = std::to_array<Named<Accumulate>>(
      {{Accumulate::native, "native"}, {Accumulate::wide, "wide"}});
};

constexpr bool is_fold(Op op) {
  return info_of(op).outputs != Outputs::bins && info_of(op).outputs != Outputs::sorted_input;
}

constexpr bool finds_index(Op op) {
  return info_of(op).outputs == Outputs::index;
}

/// All but `user`, which needs a file.
inline std::vector<Op> built_in_ops() {
  std::vector<Op> ops = every<Op>();
  std::erase(ops, Op::user);
  return ops;
}
/// Whether it looks for the least or the greatest element.
constexpr bool compares(Op op) {
  return info_of(op).reference == Formula::least || info_of(op).reference == Formula::greatest;
}

}  // namespace wf
