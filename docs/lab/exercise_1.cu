// Exercise 1: reducing the last warp the way it was done before 2017.
//
//   warpfold trace --source docs/lab/exercise_1.cu --sizes 256
//
// The sum may well be correct. Is this kernel safe to use?
__global__ void reduce(const int* in, int* out, unsigned n) {
  extern __shared__ int s[];
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (unsigned d = blockDim.x / 2; d > 32; d /= 2) {
    if (t < d) {
      s[t] += s[t + d];
    }
    __syncthreads();
  }

  if (t < 32) {
    volatile int* v = s;
    for (unsigned d = 32; d > 0; d /= 2) {
      v[t] += v[t + d];
    }
  }

  if (t == 0) {
    out[blockIdx.x] = s[0];
  }
}
