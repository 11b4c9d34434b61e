#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>

namespace wf {

/// Throws Skipped, with the bytes needed and free, unless they fit.
void require_memory(std::string_view where, uint64_t needed, uint64_t free);

/// What the system, and the control group if there is one, can give without swapping.
uint64_t free_host_bytes();

struct FreeHostBytes {
  void operator()(std::byte* bytes) const { std::free(bytes); }
};
using HostBytes = std::unique_ptr<std::byte, FreeHostBytes>;

/// Ordinary, page-aligned and untouched. Throws Skipped.
HostBytes allocate_host(uint64_t bytes);

/// memcpy on all cores, which also shares out the page faults of a first write.
void copy_bytes(std::byte* to, std::span<const std::byte> from);

/// Makes the next read of these bytes come from memory.
void evict_from_cpu_caches(std::span<const std::byte> bytes);

/// An input in memory that the host can write, and a second copy of it if it may need restoring.
class HostInput {
 public:
  explicit HostInput(std::span<std::byte> home) : home_(home) {}

  void write(uint64_t offset, std::span<const std::byte> bytes);
  /// Call before a kernel may change the input. It takes the copy, if there is none of this input.
  void preserve();
  /// Writes all of it again from the copy.
  void restore();
  std::span<std::byte> bytes() const { return home_; }

 private:
  std::span<std::byte> home_;
  HostBytes copy_;
  bool copied_ = false;
};

}  // namespace wf
