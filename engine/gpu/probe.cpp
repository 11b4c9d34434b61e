#include <fmt/core.h>

#include "engine/gpu/cuda.hpp"
#include "engine/gpu/gpu_backend.hpp"
#include "engine/gpu/managed.hpp"
#include "engine/gpu/nvml.hpp"
#include "engine/gpu/properties.hpp"
#include "kernels/library/library.hpp"

namespace wf {
namespace {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

GpuInfo describe_gpu(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "asking for the GPU's properties");
  GpuInfo gpu{.name = properties.name,
              .compute_capability = static_cast<uint64_t>(properties.major) * 10 + properties.minor,
              .multiprocessors = static_cast<uint64_t>(properties.multiProcessorCount),
              .memory_bytes = properties.totalGlobalMem,
              .l2_bytes = static_cast<uint64_t>(properties.l2CacheSize),
              .has_watchdog = device_attribute(cudaDevAttrKernelExecTimeout, device) != 0,
              .integrated = properties.integrated != 0};
  gpu.peak_gb_s = peak_bandwidth(gpu, device_attribute(cudaDevAttrMemoryClockRate, device),
                                 properties.memoryBusWidth);
  return gpu;
}

}  // namespace

std::string explain_no_gpu(int status, int driver_version, int runtime_version) {
  if (driver_version == 0 || status == cudaErrorStubLibrary) {
    return "no GPU can be used: no NVIDIA driver is installed";
  }
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format(
        "no GPU can be used: the NVIDIA driver supports CUDA {} and this build needs {}; update "
        "the driver, or build with an older toolkit",
        version_text(driver_version), version_text(runtime_version));
  }
  if (status == cudaErrorNoDevice || status == cudaSuccess) {
    return "no GPU can be used: the NVIDIA driver finds no GPU";
  }
  return fmt::format("no GPU can be used: {}",
                     cudaGetErrorString(static_cast<cudaError_t>(status)));
}

EngineInfo probe_cuda() {
  EngineInfo info{.platform = {.toolkit = version_text(CUDART_VERSION), .cub = cub_version()},
                  .no_managed = managed_limit().why_off,
                  .libraries_left_out = libraries_left_out()};
  int driver_version = 0;
  int count = 0;
  cudaDriverGetVersion(&driver_version);  // leaves 0 where there is no driver
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (driver_version != 0) {
    const std::string exact = nvml_driver_version();
    info.platform.driver = exact.empty() ? "for CUDA " + version_text(driver_version) : exact;
  }
  if (status != cudaSuccess || count == 0) {
    info.no_gpu = explain_no_gpu(status, driver_version, CUDART_VERSION);
    return info;
  }
  try {
    for (int device = 0; device < count; ++device) {
      info.gpus.push_back(describe_gpu(device));
    }
  } catch (const std::runtime_error& error) {
    info.gpus.clear();
    info.no_gpu = fmt::format("no GPU can be used: {}", error.what());
  }
  return info;
}

}  // namespace wf
