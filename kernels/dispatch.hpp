// From the name of a type or an operator to the C++ type: each function calls
// `work.operator()<T>()` with the one that is named.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <warpfold/statistics.cuh>

namespace wf {

/// The engine keeps the second input of such an operator right after the first.
template <class Op>
concept TwoInputs = requires(typename Op::Element x) { Op::load(x, x, size_t{0}); };

/// The types that nvcc builds kernels for. The host and the GPU each have their own 16-bit floats.
template <class Half, class BrainFloat, class Work>
auto with_element(std::string_view id, Work work) {
  // clang-format off
  if (id == "u8") { return work.template operator()<uint8_t>(); }
  if (id == "i32") { return work.template operator()<int32_t>(); }
  if (id == "i64") { return work.template operator()<int64_t>(); }
  if (id == "f16") { return work.template operator()<Half>(); }
  if (id == "bf16") { return work.template operator()<BrainFloat>(); }
  if (id == "f32") { return work.template operator()<float>(); }
  if (id == "f64") { return work.template operator()<double>(); }
  // clang-format on
  throw std::invalid_argument("no element type is named " + std::string(id));
}

/// Only those that nvcc builds kernels for.
template <class T, class Work>
auto with_basic_operator(std::string_view name, Work work) {
  using namespace warpfold;
  // clang-format off
  if (name == "Sum") { return work.template operator()<Sum<T>>(); }
  if (name == "WideSum") { return work.template operator()<WideSum<T>>(); }
  if (name == "Product") { return work.template operator()<Product<T>>(); }
  if (name == "Min") { return work.template operator()<Min<T>>(); }
  if (name == "Max") { return work.template operator()<Max<T>>(); }
  if (name == "ArgMin") { return work.template operator()<ArgMin<T>>(); }
  if (name == "ArgMax") { return work.template operator()<ArgMax<T>>(); }
  // clang-format on
  throw std::invalid_argument("no operator is named " + std::string(name));
}

template <class T, class Work>
auto with_operator(std::string_view name, Work work) {
  using namespace warpfold;
  // clang-format off
  if (name == "SumSquares") { return work.template operator()<SumSquares<T>>(); }
  if (name == "Norm") { return work.template operator()<Norm<T>>(); }
  if (name == "Dot") { return work.template operator()<Dot<T>>(); }
  if (name == "Mean") { return work.template operator()<Mean<T>>(); }
  if (name == "Variance") { return work.template operator()<Variance<T>>(); }
  if (name == "AbsMax") { return work.template operator()<AbsMax<T>>(); }
  if (name == "MinMax") { return work.template operator()<MinMax<T>>(); }
  if (name == "LogSumExp") { return work.template operator()<LogSumExp<T>>(); }
  // clang-format on
  return with_basic_operator<T>(name, work);
}

}  // namespace wf
