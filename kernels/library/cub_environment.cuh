// CUB's newer calls take an environment, and by default allocate their scratch on every call. This
// one lends them scratch that was allocated before, as the other kernels get theirs.
#pragma once

#include <new>

#include <cub/device/device_reduce.cuh>
#include <cuda/__execution/determinism.h>
#include <cuda/__execution/require.h>

#include "kernels/library/elements.cuh"

namespace wf {

struct LentScratch {
  // Far more than the few partial results for each multiprocessor that CUB asks for.
  static constexpr size_t bytes = 4 << 20;

  void* allocate_sync(size_t wanted, size_t /*alignment*/ = 0) {
    return wanted <= bytes ? memory : throw std::bad_alloc();
  }
  void* allocate(cuda::stream_ref, size_t wanted, size_t /*alignment*/ = 0) {
    return allocate_sync(wanted);
  }
  void deallocate_sync(void*, size_t, size_t /*alignment*/ = 0) noexcept {}
  void deallocate(cuda::stream_ref, void*, size_t, size_t /*alignment*/ = 0) noexcept {}
  bool operator==(const LentScratch&) const = default;

  void* memory;
};

template <class Op, class Determinism>
cudaError_t cub_sum_with(Determinism determinism, LibraryCall& call) {
  if (call.scratch == nullptr) {
    call.scratch_bytes = LentScratch::bytes;
    return cudaSuccess;
  }
  const cuda::std::execution::env environment{
      cuda::stream_ref(call.stream), cuda::execution::require(determinism),
      cuda::std::execution::prop{cuda::mr::get_memory_resource, LentScratch{call.scratch}}};
  return cub::DeviceReduce::Reduce(input_of<Op>(call), result_of<Op>(call),
                                   static_cast<int64_t>(call.n), cuda::std::plus<>(),
                                   Op::identity(), environment);
}

}  // namespace wf
