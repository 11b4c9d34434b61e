// Exercise 3: why should idle threads wait?
//
//   warpfold trace --source docs/lab/exercise_3.cu --sizes 256
//
// The author moved one line so that idle threads need not wait. Which line, and is that allowed?
__global__ void reduce(const int* in, int* out, unsigned n) {
  extern __shared__ int s[];
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (unsigned d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) {
      s[t] += s[t + d];
      __syncthreads();
    }
  }

  __syncthreads();
  if (t == 0) {
    out[blockIdx.x] = s[0];
  }
}
