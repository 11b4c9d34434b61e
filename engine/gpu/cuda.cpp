#include "engine/gpu/cuda.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/backend/backend.hpp"
#include "engine/backend/host_memory.hpp"
#include "engine/gpu/properties.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

std::string_view advice_for(cudaError_t status) {
  switch (status) {
    case cudaErrorLaunchTimeout:
      return "; this GPU drives a display and ends long kernels, so choose smaller sizes";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "; build again on this machine, or set CMAKE_CUDA_ARCHITECTURES for this GPU";
    default:
      return "";
  }
}

}  // namespace

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) {
    return;
  }
  cudaGetLastError();  // so that a later launch is not blamed for this
  const std::string message =
      fmt::format("{} failed: {}{}", doing, cudaGetErrorString(status), advice_for(status));
  if (status == cudaErrorMemoryAllocation) {
    throw Skipped(message);
  }
  if (cudaDeviceSynchronize() != cudaSuccess) {
    throw DeviceFault(message);
  }
  throw std::runtime_error(message);
}

uint64_t free_device_bytes() {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the GPU's free memory");
  return gpu_is_integrated() ? free_bytes_if_integrated(free, free_host_bytes()) : free;
}

bool gpu_is_integrated() {
  int device = 0;
  check(cudaGetDevice(&device), "asking for the current GPU");
  return device_attribute(cudaDevAttrIntegrated, device) != 0;
}

int device_attribute(cudaDeviceAttr attribute, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, device), "asking for the GPU's properties");
  return value;
}

DeviceBytes allocate_device(uint64_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, std::max<uint64_t>(bytes, 1)),
        fmt::format("allocating {} on the GPU", format_bytes(bytes)));
  return DeviceBytes(static_cast<std::byte*>(memory));
}

PinnedBytes allocate_pinned(uint64_t bytes) {
  void* memory = nullptr;
  const cudaError_t status =
      cudaHostAlloc(&memory, std::max<uint64_t>(bytes, 1), cudaHostAllocMapped);
  // Systems refuse to pin with more than one error code.
  const bool refused = status == cudaErrorInvalidValue || status == cudaErrorOperatingSystem;
  check(refused ? cudaErrorMemoryAllocation : status,
        fmt::format("pinning {} of host memory", format_bytes(bytes)));
  return PinnedBytes(static_cast<std::byte*>(memory));
}

std::byte* address_on_device(const PinnedBytes& bytes) {
  void* address = nullptr;
  check(cudaHostGetDevicePointer(&address, bytes.get(), 0), "mapping pinned memory");
  return static_cast<std::byte*>(address);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return Event(event);
}

Module load_module(const std::string& code) {
  cudaLibrary_t library = nullptr;
  check(cudaLibraryLoadData(&library, code.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "loading the compiled kernel");
  return Module(library);
}

Stream::Stream(StreamKind kind) {
  if (kind == StreamKind::legacy_default) {
    return;  // its handle is null
  }
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  stream_.reset(stream);
}

void Stream::copy(void* to, const void* from, uint64_t bytes) const {
  if (bytes > 0) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, get()), "a copy");
  }
}

void Stream::fill(void* to, std::byte value, uint64_t bytes) const {
  if (bytes > 0) {
    check(cudaMemsetAsync(to, static_cast<int>(value), bytes, get()), "filling memory on the GPU");
  }
}

void Stream::record(const Event& event) const {
  check(cudaEventRecord(event.get(), get()), "recording an event");
}

void Stream::wait(std::string_view doing) const {
  check(cudaStreamSynchronize(get()), doing);
}

}  // namespace wf
