#include "engine/core/accumulator.hpp"

#include "kernels/dispatch.hpp"

namespace wf {
namespace {

template <class Element>
size_t value_bytes(std::string_view name) {
  return with_operator<Element>(name, []<class Op>() { return sizeof(typename Op::Value); });
}

}  // namespace

size_t accumulator_bytes(const InputSpec& input) {
  const DeviceOperator device = operator_of(input);
  if (!device.finalizes || input.user_operator) {
    return input.user_operator ? input.user_operator->value_bytes : output_bytes(input);
  }
  // Types of up to 32 bits share their partial results.
  const bool wide = size_of(input.type) == 8;
  if (is_float(input.type)) {
    return wide ? value_bytes<double>(device.name) : value_bytes<float>(device.name);
  }
  return wide ? value_bytes<int64_t>(device.name) : value_bytes<int32_t>(device.name);
}

}  // namespace wf
