#include "common/lesson.cuh"

// Each lane has a copy of the bins in a bank of its own, so no two lanes ever collide.
template <unsigned Block>
__global__ void histogram(const uint8_t* in, unsigned long long* bins, size_t n) {
  const unsigned t = threadIdx.x;
  const size_t first = blockIdx.x * size_t{Block} + t;
  const size_t threads = gridDim.x * size_t{Block};

  __shared__ unsigned s[256 * 32];
  for (unsigned k = t; k < 256 * 32; k += Block) {
    s[k] = 0;
  }
  __syncthreads();
  const auto count = [&](uint8_t x) { atomicAdd(&s[x * 32 + t % 32], 1); };

  const Split<uint8_t> split(in, n);
  for (size_t v = first; v < split.vectors; v += threads) {
    const Vector<uint8_t> vector = split.body[v];
#pragma unroll
    for (const uint8_t x : vector.item) {
      count(x);
    }
  }
  if (first < split.loose) {
    count(in[split.index_of_loose(first)]);
  }

  __syncthreads();
  for (unsigned bin = t; bin < 256; bin += Block) {
    unsigned long long total = 0;
    for (unsigned k = 0; k < 32; ++k) {
      total += s[bin * 32 + (t + k) % 32];  // each lane starts in its own bank here too
    }
    atomicAdd(&bins[bin], total);
  }
}
