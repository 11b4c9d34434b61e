// From a shape to the kernel that folds it. A call compiles only the kernels that it may need.
#pragma once

#include <warpfold/detail/columns_kernel.cuh>
#include <warpfold/detail/launch.cuh>
#include <warpfold/detail/reduce_kernel.cuh>
#include <warpfold/detail/rows_kernels.cuh>
#include <warpfold/detail/segments_kernel.cuh>

namespace warpfold::detail {

/// `Second` is nothing, or the type of the pointer to a second input.
template <class Op, class... Second>
class Fold {
 public:
  using Element = typename Op::Element;
  using Pointers = Call<Element, ResultOf<Op>>;

  static cudaError_t array(Pointers call, size_t n) {
    const Job job = job_of(1, n, 1);
    if (!call.is_valid(n)) {
      return cudaErrorInvalidValue;
    }
    switch (kernel_for(job)) {
      case Kernel::tiny_reduce:
        return run(short_reduce_kernel<Op, loads<Kernel::tiny_reduce>, Second...>, job, call);
      case Kernel::short_reduce:
        return run(short_reduce_kernel<Op, loads<Kernel::short_reduce>, Second...>, job, call);
      default:
        return run(reduce_kernel<Op, loads<Kernel::reduce>, Second...>, job, call);
    }
  }

  static cudaError_t axis(Pointers call, size_t outer, size_t reduced, size_t inner) {
    if (outer == 0 || inner == 0) {
      return cudaSuccess;
    }
    if (inner > max_elements / outer || reduced > max_elements / (outer * inner) ||
        !call.is_valid(outer * reduced * inner)) {
      return cudaErrorInvalidValue;
    }
    const Job job = job_of(outer, reduced, inner);
    switch (kernel_for(job)) {
      case Kernel::short_axis:
        return run(short_axis_kernel<Op, Second...>, job, call);
      case Kernel::long_rows:
        return run(long_rows_kernel<Op, Second...>, job, call);
      case Kernel::columns:
        return run(columns_kernel<Op, Second...>, job, call);
      default:
        return array(call, reduced);
    }
  }

  static cudaError_t segments(Pointers call, size_t n, size_t count) {
    if (count == 0) {
      return cudaSuccess;
    }
    if (!call.is_valid(n) || !is_usable(call.offsets) || count > max_elements) {
      return cudaErrorInvalidValue;
    }
    return run(segments_kernel<Op, Second...>, job_of(count, n, 1, true), call);
  }

 private:
  static constexpr size_t value_bytes = sizeof(typename Op::Value);
  template <Kernel Which>
  static constexpr unsigned loads = tuning_of(Which, value_bytes).loads;

  static Job job_of(size_t outer, size_t reduced, size_t inner, bool segmented = false) {
    return {sizeof(Element), value_bytes, 1 + sizeof...(Second), outer, reduced, inner, segmented};
  }

  template <class Function>
  static cudaError_t run(Function* function, const Job& job, Pointers call) {
    const Kernel kernel = kernel_for(job);
    return call.launch(function, tuning_of(kernel, value_bytes), job.reduced,
                       kernel <= Kernel::short_reduce, [&](Gpu gpu) { return plan_for(job, gpu); });
  }
};

}  // namespace warpfold::detail
