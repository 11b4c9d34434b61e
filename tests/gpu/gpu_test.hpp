#pragma once

#include "engine/gpu/gpu.hpp"
#include "engine/gpu/gpu_backend.hpp"
#include "tests/support/engine_checks.hpp"

namespace wf::test {

/// Skips, with the reason, where there is no GPU.
class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (engine().info().gpus.empty()) {
      GTEST_SKIP() << engine().info().no_gpu;
    }
  }

  static Engine& engine() {
    static auto* const shared = new Engine;  // never destroyed: CUDA may shut down first
    return *shared;
  }
  static const GpuInfo& gpu() { return engine().info().gpus[0]; }

  static std::vector<Value> answers(const std::string& options, const Generator& generator) {
    static auto* const device = new Gpu(0, gpu());
    const std::vector<Case> cases = cases_of(options);
    return answers_on(*open_gpu_backend(*device, cases), cases, generator);
  }
};

/// Folder::run hides the GPUs.
inline std::string program_on_gpu() {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return "env " +
         (visible != nullptr ? "CUDA_VISIBLE_DEVICES=" + std::string(visible)
                             : "-u CUDA_VISIBLE_DEVICES") +
         " warpfold ";
}

}  // namespace wf::test

#define SKIP_UNLESS_FREE(bytes)                                           \
  if (free_device_bytes() < (bytes)) {                                    \
    GTEST_SKIP() << "this test needs " << (bytes) << " bytes on the GPU"; \
  }
