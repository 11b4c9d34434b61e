#pragma once

#include <stdexcept>

#include <warpfold/operations.cuh>

#include "engine/core/operations.hpp"

namespace wf {

/// Calls `work.operator()<Operation>()` with the header library's type for a fold of T.
template <class T, class Work>
decltype(auto) with_operation(Op op, Accumulate accumulate, Work work) {
  switch (op) {
    case Op::sum:
      return accumulate == Accumulate::wide ? work.template operator()<warpfold::WideSum<T>>()
                                            : work.template operator()<warpfold::Sum<T>>();
    case Op::product:
      return work.template operator()<warpfold::Product<T>>();
    case Op::min:
      return work.template operator()<warpfold::Min<T>>();
    case Op::max:
      return work.template operator()<warpfold::Max<T>>();
    case Op::argmin:
      return work.template operator()<warpfold::ArgMin<T>>();
    case Op::argmax:
      return work.template operator()<warpfold::ArgMax<T>>();
    default:
      throw std::invalid_argument("this operation is not a fold");
  }
}

}  // namespace wf
