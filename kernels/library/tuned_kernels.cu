#include <warpfold/exact_sum.cuh>
#include <warpfold/histogram.cuh>
#include <warpfold/reduce.cuh>

#include "kernels/library/elements.cuh"

namespace wf {
namespace {

template <class Element, class Result,
          cudaError_t (*Function)(const Element*, size_t, Result*, void*, cudaStream_t)>
cudaError_t run(LibraryCall& call) {
  if (call.scratch == nullptr) {
    call.scratch_bytes = warpfold::workspace_bytes();
    return cudaSuccess;
  }
  return Function(static_cast<const Element*>(call.input), call.n,
                  static_cast<Result*>(call.result), call.scratch, call.stream);
}

template <class Op>
cudaError_t reduce(const typename Op::Element* in, size_t n, typename Op::Value* out,
                   void* workspace, cudaStream_t stream) {
  return warpfold::reduce<Op>(in, n, out, workspace, stream);
}

template <class Op>
LibraryKernel kernel_for([[maybe_unused]] const LibraryChoice& choice) {
  using Element = typename Op::Element;
  using Value = typename Op::Value;
  if constexpr (std::is_same_v<Op, warpfold::Sum<Element>> && !std::is_integral_v<Element>) {
    if (choice.kernel == "exact") {
      return {.run = run<Element, Value, warpfold::exact_sum<Element>>,
              .keeps_zeroed_scratch = true};
    }
  }
  return {.run = run<Element, Value, reduce<Op>>, .keeps_zeroed_scratch = true};
}

}  // namespace

LibraryKernel tuned_kernel(const LibraryChoice& choice) {
  if (choice.op == "histogram") {
    return {.run = run<uint8_t, uint64_t, warpfold::histogram>, .keeps_zeroed_scratch = true};
  }
  return with_fold(choice, [&]<class Op>() { return kernel_for<Op>(choice); });
}

}  // namespace wf
