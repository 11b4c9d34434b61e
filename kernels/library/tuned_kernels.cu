#include <warpfold/reduce.cuh>

#include "kernels/library/elements.cuh"

namespace wf {
namespace {

template <class Op>
cudaError_t tuned_reduce(LibraryCall& call) {
  if (call.scratch == nullptr) {
    call.scratch_bytes = warpfold::workspace_bytes();
    return cudaSuccess;
  }
  return warpfold::reduce<Op>(input_of<Op>(call), call.n, result_of<Op>(call), call.scratch,
                              call.stream);
}

}  // namespace

LibraryKernel tuned_kernel(const Case& point) {
  return with_operation_of(point, [&]<class Operation>() {
    return LibraryKernel{.run = tuned_reduce<Operation>, .keeps_zeroed_scratch = true};
  });
}

}  // namespace wf
