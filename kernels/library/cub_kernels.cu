#include <cub/version.cuh>

#include "kernels/library/cub.cuh"
#include "kernels/library/cub_histogram.cuh"
#if CUB_VERSION >= 300100
#include "kernels/library/cub_reproducible.cuh"
#endif
#if CUB_VERSION >= 300200
#include "kernels/library/cub_atomic.cuh"
#endif

namespace wf {
namespace {

template <class Op>
LibraryKernel kernel_for([[maybe_unused]] const LibraryChoice& choice) {
  using Element = typename Op::Element;
  [[maybe_unused]] constexpr bool plain_sum = std::is_same_v<Op, warpfold::Sum<Element, Element>>;
#if CUB_VERSION >= 300100
  if constexpr (plain_sum && std::is_floating_point_v<Element>) {
    if (choice.kernel == "cub-reproducible") {
      return {cub_reproducible<Op>};
    }
  }
#endif
#if CUB_VERSION >= 300200
  if constexpr (plain_sum) {
    if (choice.kernel == "cub-atomic") {
      return {cub_atomic<Op>};
    }
  }
#endif
  if constexpr (CUB_VERSION < 200800 && (is_argmin<Op> || is_argmax<Op>)) {
    return {};
  } else {
    return {choice.whole ? cub_reduce<Op> : cub_segmented_reduce<Op>};
  }
}

}  // namespace

LibraryKernel cub_kernel(const LibraryChoice& choice) {
  if (choice.op == "histogram") {
    const bool narrow = choice.n <= UINT32_MAX;
    return {.run = narrow ? cub_histogram<unsigned> : cub_histogram<unsigned long long>,
            .narrow_bins = narrow};
  }
  return with_fold(choice, [&]<class Op>() { return kernel_for<Op>(choice); });
}

}  // namespace wf
