// Each block sums its share of `in` and leaves the total in out[blockIdx.x].
// The kernel is then launched on those totals, until one is left.
__global__ void sum(const float* in, float* out, size_t n) {
  extern __shared__ float s[];  // one for each thread
  const unsigned t = threadIdx.x;
  const size_t i = blockIdx.x * size_t{blockDim.x} + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    if (t % (2 * d) == 0) {
      s[t] += s[t + d];
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = s[0];
  }
}
