// Managed memory. Asking for more of it than the GPU has free can hang the GPU for everyone on it,
// so all of it is allocated in place_managed, behind a limit.
#pragma once

#include <string>

#include "engine/gpu/placement.hpp"

namespace wf {

struct ManagedLimit {
  uint64_t bytes = ~uint64_t{0};
  std::string why_off;  // if `bytes` is 0
};

/// From the text of WARPFOLD_MANAGED_LIMIT, null if it is not set. What is not a count of bytes
/// turns managed memory off.
ManagedLimit parse_managed_limit(const char* setting);
ManagedLimit managed_limit();

/// The CUDA calls that managed memory needs. Tests put a recorder in their place.
class ManagedCalls {
 public:
  virtual ~ManagedCalls() = default;
  virtual uint64_t free_device_bytes() = 0;
  /// False on WSL and most Jetsons, where there is no prefetch.
  virtual bool has_concurrent_access() = 0;
  virtual std::byte* allocate(uint64_t bytes) = 0;
  virtual void release(std::byte* memory) = 0;
  virtual void queue_prefetch(std::span<std::byte> memory) = 0;
  /// Until the GPU is idle, and so the host may touch the memory on any system.
  virtual void wait() = 0;
};

std::unique_ptr<ManagedCalls> cuda_managed_calls(const Stream& stream, int device);

/// Throws Skipped, before any allocation, above the limit or above half of the GPU's free memory.
std::unique_ptr<Placement> place_managed(Memory kind, uint64_t bytes, const ManagedLimit& limit,
                                         std::unique_ptr<ManagedCalls> calls);

}  // namespace wf
