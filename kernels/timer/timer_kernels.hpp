#pragma once

#include <cstddef>
#include <cstdint>

#include <cuda_runtime_api.h>

namespace wf {

/// In pinned memory that both sides see.
struct GateFlags {
  volatile uint32_t open;
  volatile uint32_t timed_out;
};

/// Holds the stream until the host opens the gate, or for `timeout_ns` at the most.
cudaError_t launch_gate(GateFlags* flags, uint64_t timeout_ns, cudaStream_t stream);

/// Keeps one thread busy for that many cycles.
cudaError_t launch_spin(uint64_t cycles, cudaStream_t stream);

/// Reads a buffer of zeros, 16-byte aligned, through L2.
cudaError_t launch_read(std::byte* zeros, uint64_t bytes, unsigned blocks, cudaStream_t stream);

}  // namespace wf
