#include <cstdio>
#include <vector>

#include <warpfold/reduce.cuh>

int main() {
  std::vector<float> numbers(1'000'000, 0.5F);
  float* in = nullptr;
  float* out = nullptr;
  void* workspace = nullptr;
  cudaMalloc(&in, numbers.size() * sizeof(float));
  cudaMalloc(&out, sizeof(float));
  cudaMalloc(&workspace, warpfold::workspace_bytes());
  cudaMemcpy(in, numbers.data(), numbers.size() * sizeof(float), cudaMemcpyHostToDevice);

  warpfold::prepare_workspace(workspace);  // once
  warpfold::reduce<warpfold::Sum<float>>(in, numbers.size(), out, workspace);

  float sum = 0;
  const cudaError_t status = cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost);
  std::printf("%s: %g\n", cudaGetErrorString(status), sum);  // no error: 500000
}
