#include "engine/measure/library_limits.hpp"

#include <cmath>

namespace wf {

std::string why_library_differs(const KernelInfo& kernel, const Case& point,
                                const Expected& expected) {
  const bool is_cub = kernel.provider == Provider::cub;
  if (point.op < Op::min || point.op > Op::argmax || (!is_cub && kernel.id != "thrust")) {
    return {};
  }
  if (std::isnan(expected.extreme)) {
    return std::string(is_cub ? "CUB" : "Thrust") +
           " compares with <, which gives NaN no order, so NaN need not propagate";
  }
  if (is_cub && finds_index(point.op) && point.n == 0) {
    return "CUB gives index 1 for no elements";
  }
  const bool greatest = point.op == Op::max || point.op == Op::argmax;
  if (is_cub && std::isinf(expected.extreme) && (expected.extreme < 0) == greatest) {
    return "CUB starts from the type's finite limit, not from infinity";
  }
  return {};
}

}  // namespace wf
