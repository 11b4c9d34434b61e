// Checked calls, and owners for what the CUDA runtime hands out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <cuda_runtime_api.h>

namespace wf {

/// `doing` completes "... failed". Throws Skipped if memory ran out, DeviceFault if the context is
/// corrupted, and a runtime_error for anything else.
void check(cudaError_t status, std::string_view doing);

/// Errors on release are dropped: they can only echo a fault that is being reported already.
template <auto release>
struct ReleaseWith {
  template <class Handle>
  void operator()(Handle handle) const {
    release(handle);
  }
};

using DeviceBytes = std::unique_ptr<std::byte, ReleaseWith<cudaFree>>;
using PinnedBytes = std::unique_ptr<std::byte, ReleaseWith<cudaFreeHost>>;
using Event = std::unique_ptr<CUevent_st, ReleaseWith<cudaEventDestroy>>;
using Module = std::unique_ptr<CUlib_st, ReleaseWith<cudaLibraryUnload>>;

// Of the current GPU.
uint64_t free_device_bytes();
bool gpu_is_integrated();

int device_attribute(cudaDeviceAttr attribute, int device);

DeviceBytes allocate_device(uint64_t bytes);
/// Mapped into the GPU's address space too.
PinnedBytes allocate_pinned(uint64_t bytes);
std::byte* address_on_device(const PinnedBytes& bytes);

Event make_event();
/// From a cubin or PTX.
Module load_module(const std::string& code);

/// PyTorch, CuPy, Triton, Numba and a plain <<<>>> all launch on the legacy default stream.
enum class StreamKind { non_blocking, legacy_default };

/// All work goes on one of these, in order.
class Stream {
 public:
  explicit Stream(StreamKind kind = StreamKind::non_blocking);

  cudaStream_t get() const { return stream_.get(); }
  /// Between any two kinds of memory.
  void copy(void* to, const void* from, uint64_t bytes) const;
  void fill(void* to, std::byte value, uint64_t bytes) const;
  void record(const Event& event) const;
  /// `doing` is blamed for an error in the work that was queued.
  void wait(std::string_view doing) const;

 private:
  std::unique_ptr<CUstream_st, ReleaseWith<cudaStreamDestroy>> stream_;
};

}  // namespace wf
