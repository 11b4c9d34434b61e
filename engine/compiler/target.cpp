#include "engine/compiler/target.hpp"

#include <algorithm>

#include "engine/compiler/toolkit.hpp"
#include "engine/text/text.hpp"

namespace wf {
namespace {

/// In rising order. Empty without NVRTC, which compiling then reports.
std::vector<int> supported_architectures() {
  static const SharedLibrary library = load_nvrtc();
  auto* const count_of = library.find<int(int*)>("nvrtcGetNumSupportedArchs");
  auto* const list = library.find<int(int*)>("nvrtcGetSupportedArchs");
  int count = 0;
  if (count_of == nullptr || list == nullptr || count_of(&count) != 0) {
    return {};
  }
  std::vector<int> architectures(count);
  list(architectures.data());
  return architectures;
}

}  // namespace

CompileRequest for_gpu(CompileRequest request, uint64_t compute_capability) {
  static const std::vector<int> known = supported_architectures();
  const auto newer = std::ranges::upper_bound(known, static_cast<int>(compute_capability));
  request.compute_capability = newer == known.begin() ? compute_capability : *std::prev(newer);
  request.kind = request.compute_capability == compute_capability ? CodeKind::cubin : CodeKind::ptx;
  return request;
}

void require_architecture(uint64_t compute_capability) {
  const std::vector<int> known = supported_architectures();
  if (!known.empty() && std::ranges::count(known, static_cast<int>(compute_capability)) == 0) {
    const auto name = [](uint64_t number) { return "sm_" + std::to_string(number); };
    throw CompileError("this toolkit does not compile for " + name(compute_capability) +
                       "; it has " + join(known, ", ", name));
  }
}

}  // namespace wf
