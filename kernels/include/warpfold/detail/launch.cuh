// Choosing a grid, and launching on it.
#pragma once

#include <algorithm>

#include <cuda_runtime.h>
#include <warpfold/detail/mailbox.cuh>
#include <warpfold/detail/reading.cuh>

namespace warpfold::detail {

/// Found by search on H100 and H200 GPUs.
struct Tuning {
  unsigned loads;  // of 16 bytes, in flight for each thread
  unsigned block;  // for large inputs; also the largest that the kernel takes
  unsigned blocks_per_multiprocessor = 1;
  /// Whether long inputs get more blocks than fit at once, which evens out slow multiprocessors.
  bool waves = false;
};

constexpr size_t divide_up(size_t a, size_t b) {
  return (a + b - 1) / b;
}

struct Grid {
  size_t blocks;
  unsigned threads;
};

/// For an input that is too long for one block.
template <class Kernel>
cudaError_t spread(Kernel kernel, Tuning tuning, size_t vectors, Grid& grid) {
  int device = 0;
  int count = 0;
  cudaError_t status = cudaGetDevice(&device);
  if (status == cudaSuccess) {
    status = cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device);
  }
  const auto multiprocessors = static_cast<size_t>(count);

  // A short input is all latency: small blocks, and on every multiprocessor before any gets two.
  if (status != cudaSuccess || vectors <= multiprocessors * 2 * min_block) {
    grid = {std::min(divide_up(vectors, min_block), multiprocessors), min_block};
    return status;
  }

  int fitting = 0;
  status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, kernel, tuning.block, 0);
  const size_t resident =
      multiprocessors * std::clamp<size_t>(fitting, 1, tuning.blocks_per_multiprocessor);
  const size_t rounds = divide_up(vectors, size_t{tuning.loads} * tuning.block);
  constexpr size_t rounds_a_block = 16;  // enough to hide a block's start and end
  const size_t waves =
      tuning.waves ? std::min(rounds / rounds_a_block, size_t{max_blocks}) / resident : 1;
  grid = {std::clamp(rounds, multiprocessors, resident * std::max<size_t>(waves, 1)), tuning.block};
  return status;
}

/// The 32-bit counters of a block stay in range while it reads no more elements than this.
constexpr size_t max_elements_a_block = size_t{1} << 30;

template <class Element, class Result, class... Second>
cudaError_t launch(void (*kernel)(const Element*, size_t, Result*, Word*, Second...), Tuning tuning,
                   const Element* in, size_t n, Result* out, void* workspace, cudaStream_t stream,
                   Second... second) {
  const auto unusable = [](const void* address, size_t alignment) {
    return address == nullptr || reinterpret_cast<uintptr_t>(address) % alignment != 0;
  };
  if ((n > 0 && (unusable(in, alignof(Element)) || ... || unusable(second, alignof(Element)))) ||
      unusable(out, alignof(Result)) || unusable(workspace, alignof(Word)) ||
      n > max_blocks * max_elements_a_block) {
    return cudaErrorInvalidValue;
  }

  // One block that needs one round of loads is quicker than several that have to meet.
  const size_t vectors = n / Vector<Element>::size;
  const size_t threads = std::max<size_t>(divide_up(vectors, tuning.loads * 32) * 32, min_block);
  Grid grid{1, static_cast<unsigned>(threads)};
  if (threads > tuning.block) {
    if (const cudaError_t status = spread(kernel, tuning, vectors, grid); status != cudaSuccess) {
      return status;
    }
  }
  const size_t blocks =
      std::clamp<size_t>(grid.blocks, divide_up(n, max_elements_a_block), max_blocks);
  void* arguments[] = {&in, &n, &out, &workspace, &second...};
  return cudaLaunchKernel(kernel, static_cast<unsigned>(blocks), grid.threads, arguments, 0,
                          stream);
}

}  // namespace warpfold::detail
