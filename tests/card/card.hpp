#pragma once

#include "engine/gpu/gpu.hpp"
#include "engine/gpu/gpu_rig.hpp"
#include "tests/support/engine_checks.hpp"

namespace wf::test {

/// Skips, with the reason, where there is no card.
class OnCard : public testing::Test {
 protected:
  void SetUp() override {
    if (engine().info().cards.empty()) {
      GTEST_SKIP() << engine().info().no_gpu;
    }
  }

  static Engine& engine() {
    static auto* const shared = new Engine;  // never destroyed: CUDA may shut down first
    return *shared;
  }
  static const Card& card() { return engine().info().cards[0]; }

  static std::vector<Value> answers(const std::string& options, const Generator& generator) {
    static auto* const gpu = new Gpu(0, card());
    const std::vector<Case> cases = cases_of(options);
    return answers_on(*open_gpu_rig(*gpu, cases), cases, generator);
  }
};

}  // namespace wf::test

#define SKIP_UNLESS_FREE(bytes)                                            \
  if (free_card_bytes() < (bytes)) {                                       \
    GTEST_SKIP() << "this test needs " << (bytes) << " bytes on the card"; \
  }
