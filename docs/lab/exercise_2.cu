// Exercise 2: a kernel that passes its author's test.
//
//   warpfold trace --source docs/lab/exercise_2.cu --sizes 256
//
// For which input lengths is it correct? Try 250 and 1024.
__global__ void reduce(const int* in, int* out, unsigned n) {
  extern __shared__ int s[];
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x + t;
  if (i < n) {
    s[t] = in[i];
  }
  __syncthreads();

  for (unsigned d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) {
      s[t] += s[t + d];
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = s[0];
  }
}
