#include <algorithm>
#include <cmath>

#include "engine/measure/case_group.hpp"

namespace wf {

std::string why_library_differs(const KernelInfo& kernel, const Case& point,
                                const Expected& expected) {
  const bool is_cub = kernel.provider == Provider::cub;
  if (kernel.provider == Provider::thrust && !point.is_whole() && point.n == 0) {
    return "Thrust's reduce_by_key writes nothing for rows with no elements";
  }
  if (!compares(point.op) || (!is_cub && kernel.id != "thrust")) {
    return {};
  }
  if (std::isnan(expected.extreme)) {
    return std::string(is_cub ? "CUB" : "Thrust") +
           " compares with <, which gives NaN no order, so NaN need not propagate";
  }
  if (is_cub && finds_index(point.op) && point.n == 0 && point.is_whole()) {
    return "CUB gives index 1 for no elements";
  }
  if (is_cub && expected.extreme == info_of(point.op).identity) {
    return "CUB starts from the type's finite limit, not from infinity";
  }
  return {};
}

double library_rounding(const Case& point) {
  const Checks checks = info_of(point.op).checks;
  const bool statistic = checks == Checks::few_terms || checks == Checks::exponents;
  // The least bound is 16 roundings, and adding in sequence may round once for each element.
  return statistic && is_python_kernel(point.kernel)
             ? std::max(static_cast<double>(point.extents().reduced) / 16, 1.0)
             : 1;
}

}  // namespace wf
