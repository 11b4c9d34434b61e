// The operations.
#pragma once

#include "engine/core/types.hpp"

namespace wf {

enum class Op { sum, product, min, max, argmin, argmax, histogram, sort };
enum class Accumulate { native, wide };

template <>
struct EnumTable<Op> {
  static constexpr auto what = "operation";
  static constexpr auto rows = std::to_array<Named<Op>>({{Op::sum, "sum"},
                                                         {Op::product, "product"},
                                                         {Op::min, "min"},
                                                         {Op::max, "max"},
                                                         {Op::argmin, "argmin"},
                                                         {Op::argmax, "argmax"},
                                                         {Op::histogram, "histogram"},
                                                         {Op::sort, "sort"}});
};

template <>
struct EnumTable<Accumulate> {
  static constexpr auto what = "accumulator";
  static constexpr auto rows = std::to_array<Named<Accumulate>>(
      {{Accumulate::native, "native"}, {Accumulate::wide, "wide"}});
};

constexpr bool finds_index(Op op) {
  return op == Op::argmin || op == Op::argmax;
}

}  // namespace wf
