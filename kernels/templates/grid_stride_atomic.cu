// A grid of any size covers the input, and each warp adds its total to out[0].
// That is set to 0 first, inside the timing.
__global__ void sum(const float* in, float* out, size_t n) {
  const size_t threads = gridDim.x * size_t{blockDim.x};
  float total = 0;
  for (size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < n; i += threads) {
    total += in[i];
  }

  for (int d = warpSize / 2; d > 0; d /= 2) {
    total += __shfl_down_sync(0xffffffff, total, d);
  }
  if (threadIdx.x % warpSize == 0) {
    atomicAdd(out, total);
  }
}
