#include "kernels/timer/timer_kernels.hpp"

namespace wf {
namespace {

__device__ uint64_t now_ns() {
  uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void gate(GateFlags* flags, uint64_t timeout_ns) {
  const uint64_t start = now_ns();
  while (flags->open == 0) {
    if (now_ns() - start > timeout_ns) {
      flags->timed_out = 1;
      return;
    }
  }
}

__global__ void spin(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

__global__ void read_all(uint4* zeros, size_t count) {
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  unsigned seen = 0;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads) {
    const uint4 x = zeros[i];
    seen |= x.x | x.y | x.z | x.w;
  }
  if (seen != 0) {  // never, but the compiler must keep the loads
    zeros[0].x = 0;
  }
}

}  // namespace

cudaError_t launch_gate(GateFlags* flags, uint64_t timeout_ns, cudaStream_t stream) {
  gate<<<1, 1, 0, stream>>>(flags, timeout_ns);
  return cudaGetLastError();
}

cudaError_t launch_spin(uint64_t cycles, cudaStream_t stream) {
  spin<<<1, 1, 0, stream>>>(static_cast<long long>(cycles));
  return cudaGetLastError();
}

cudaError_t launch_read(std::byte* zeros, uint64_t bytes, unsigned blocks, cudaStream_t stream) {
  read_all<<<blocks, 256, 0, stream>>>(reinterpret_cast<uint4*>(zeros), bytes / sizeof(uint4));
  return cudaGetLastError();
}

}  // namespace wf
