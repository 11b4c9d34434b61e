// Left alone, Thrust builds every kernel twice, for 32-bit and for 64-bit counts, which would add
// minutes to the build.
#define THRUST_FORCE_64_BIT_OFFSET_TYPE

#include <thrust/system_error.h>

#include "kernels/library/thrust.cuh"
#include "kernels/library/thrust_index_array.cuh"
#include "kernels/library/thrust_index_counting.cuh"
#include "kernels/library/thrust_sort.cuh"

namespace wf {
namespace {

template <void (*Work)(const LibraryCall&)>
cudaError_t with_status(LibraryCall& call) {
  try {
    Work(call);
    return cudaSuccess;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const thrust::system_error& error) {
    return static_cast<cudaError_t>(error.code().value());
  }
}

template <void (*Work)(const LibraryCall&)>
constexpr LibraryKernel blocking{.run = with_status<Work>, .blocks = true};

template <class Op>
LibraryKernel kernel_for([[maybe_unused]] const LibraryChoice& choice) {
  if constexpr (is_argmin<Op> || is_argmax<Op>) {
    if (choice.kernel == "thrust-index-array") {
      return blocking<thrust_index_array<Op>>;
    }
    if (choice.kernel == "thrust-index-counting") {
      return blocking<thrust_index_counting<Op>>;
    }
  }
  if constexpr (is_sum<Op>) {
    if (!choice.whole) {
      return blocking<thrust_reduce_rows<Op>>;
    }
  }
  return blocking<thrust_reduce<Op>>;
}

}  // namespace

LibraryKernel thrust_kernel(const LibraryChoice& choice) {
  if (choice.op == "sort") {
    return blocking<thrust_sort>;
  }
  return with_fold(choice, [&]<class Op>() { return kernel_for<Op>(choice); });
}

}  // namespace wf
