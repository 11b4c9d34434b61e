#include "engine/trace/inspection.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

namespace wf {

bool Coverage::has(uint64_t n) const {
  return n % multiple == 0 && (longest == 0 || n <= longest) &&
         (!powers_of_two || std::has_single_bit(n));
}

std::string describe(const Coverage& coverage) {
  const auto [multiple, longest, powers_of_two, one_shape] = coverage;
  if (multiple == longest) {
    return fmt::format("for exactly {} element{}", longest, longest == 1 ? "" : "s");
  }
  const std::string limit = longest != 0 ? fmt::format("up to {} elements", longest) : "";
  if (powers_of_two) {
    return fmt::format("for powers of two from {}{}{}", multiple, longest != 0 ? " " : "", limit);
  }
  return multiple == 1
             ? limit
             : fmt::format("for multiples of {}{}{}", multiple, longest != 0 ? " " : "", limit);
}

std::vector<uint64_t> fit_sizes(const Coverage& coverage, const std::vector<uint64_t>& sizes) {
  const auto [multiple, longest, powers_of_two, one_shape] = coverage;
  std::vector<uint64_t> fitted;
  for (const uint64_t size : sizes) {
    uint64_t count = (size + multiple - 1) / multiple;
    count = powers_of_two && count != 0 ? std::bit_ceil(std::min(count, uint64_t{1} << 63)) : count;
    count = longest != 0 ? std::min(count, longest / multiple) : count;
    if (count != 0 && std::ranges::count(fitted, count * multiple) == 0) {
      fitted.push_back(count * multiple);
    }
  }
  return fitted;
}

bool same_extents(const InputSpec& one, const InputSpec& other) {
  const Extents a = one.extents();
  const Extents b = other.extents();
  return a.outer == b.outer && a.reduced == b.reduced && a.inner == b.inner;
}

Soundness soundness_at(const Inspection& inspection, const InputSpec& input) {
  if (inspection.coverage.one_shape ? same_extents(input, inspection.point)
                                    : inspection.coverage.has(input.extents().reduced)) {
    return inspection.covered;
  }
  return inspection.soundness == Soundness::unsafe ? Soundness::unsafe : Soundness::wrong;
}

UserKernel annotated(UserKernel kernel, const Inspection& inspection) {
  kernel.launched = inspection.launched;
  kernel.warning = inspection.soundness == Soundness::sound ? "" : inspection.summary;
  if (!inspection.headers.empty()) {
    kernel.headers = inspection.headers;
  }
  return kernel;
}

UserKernel as_tried(UserKernel kernel, const Inspection& inspection, const Finding* finding) {
  kernel.architecture = inspection.architecture;
  kernel.grid = finding != nullptr && finding->grid != 0 ? finding->grid : kernel.grid;
  return annotated(std::move(kernel), inspection);
}

}  // namespace wf
