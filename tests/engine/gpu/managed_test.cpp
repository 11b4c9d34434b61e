// These need no GPU: a recorder stands in for CUDA.
#include "engine/gpu/managed.hpp"

#include <gmock/gmock.h>

#include "engine/gpu/gpu_backend.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;

struct Recorder final : ManagedCalls {
  Recorder(std::string& calls, bool prefetches) : log(calls), concurrent(prefetches) {}

  uint64_t free_device_bytes() override { return 1000; }
  bool has_concurrent_access() override { return concurrent; }
  std::byte* allocate(uint64_t bytes) override {
    log += "allocate ";
    memory.resize(bytes);
    return memory.data();
  }
  void release(std::byte* /*memory*/) override { log += "release "; }
  void queue_prefetch(std::span<std::byte> /*memory*/) override { log += "prefetch "; }
  void wait() override { log += "wait "; }

  std::string& log;
  bool concurrent;
  std::vector<std::byte> memory;
};

class Managed : public testing::Test {
 protected:
  std::unique_ptr<Placement> place(Memory kind, uint64_t bytes, const char* limit = nullptr,
                                   bool concurrent = true) {
    return place_managed(kind, bytes, parse_managed_limit(limit),
                         std::make_unique<Recorder>(log, concurrent));
  }

  /// The calls of writing an input, and of two samples with their timed parts in brackets.
  std::string calls_of(Memory kind) {
    const auto placement = place(kind, 1);
    placement->write(0, std::array{std::byte{7}});
    for (int sample = 0; sample < 2; ++sample) {
      placement->begin_call(false);
      log += "[ ";
      placement->transfer();
      log += "] ";
    }
    placement->release();
    return log;
  }

  std::string log;
};

TEST_F(Managed, IsRefusedBeforeAnyAllocation) {
  const auto why = [&](uint64_t bytes, const char* limit) {
    return error_of([&] { place(Memory::managed, bytes, limit); });
  };
  EXPECT_THAT(why(0, "0"), HasSubstr("turned off by WARPFOLD_MANAGED_LIMIT=0"));
  EXPECT_THAT(why(1, "lots"), HasSubstr("'lots' is not a count"));
  EXPECT_THAT(why(1, ""), HasSubstr("managed memory is off"));
  EXPECT_THAT(why(101, "100"),
              HasSubstr("needs 101 bytes of managed memory, and WARPFOLD_MANAGED_LIMIT is 100"));
  EXPECT_THAT(why(501, nullptr), HasSubstr("half of the GPU's free memory is 500"));
  EXPECT_THAT(why(501, "1Gi"), HasSubstr("half of the GPU's free memory is 500"));
  EXPECT_THAT(error_of([&] { place(Memory::managed_prefetch, 1, nullptr, false); }),
              HasSubstr("cannot prefetch"));
  EXPECT_EQ(log, "");

  EXPECT_EQ(why(500, nullptr), "");
  EXPECT_EQ(log, "allocate release ");
}

TEST_F(Managed, TheHostWaitsForTheGpuBeforeEachWrite) {
  EXPECT_EQ(calls_of(Memory::managed), "allocate wait wait [ ] wait [ ] release ");
}

TEST_F(Managed, WithoutConcurrentAccessThePointSaysThatMigrationIsNotTimed) {
  EXPECT_THAT(std::string(place(Memory::managed, 1, nullptr, false)->caveat()),
              HasSubstr("migration is not timed"));
  EXPECT_EQ(place(Memory::managed, 1)->caveat(), "");
}

TEST_F(Managed, APrefetchIsTimed) {
  EXPECT_EQ(calls_of(Memory::managed_prefetch),
            "allocate wait wait [ prefetch ] wait [ prefetch ] release ");
}

TEST_F(Managed, ResidentMemoryMovesOnceAndUntimed) {
  EXPECT_EQ(calls_of(Memory::managed_resident),
            "allocate wait wait prefetch wait [ ] [ ] release ");
}

TEST_F(Managed, TheHostWritesTheInputAgainBeforeEachCall) {
  const auto placement = place(Memory::managed, 1);
  placement->write(0, std::array{std::byte{7}});
  placement->begin_call(false);
  *placement->on_device() = std::byte{0};
  placement->begin_call(false);
  EXPECT_EQ(*placement->on_device(), std::byte{7});
}

TEST(NoGpu, IsExplainedInPlainWords) {
  EXPECT_THAT(explain_no_gpu(cudaErrorInsufficientDriver, 0, 13000),
              HasSubstr("no NVIDIA driver is installed"));
  EXPECT_THAT(explain_no_gpu(cudaErrorInsufficientDriver, 12040, 13000),
              HasSubstr("supports CUDA 12.4 and this build needs 13.0"));
  EXPECT_THAT(explain_no_gpu(cudaErrorNoDevice, 13000, 13000), HasSubstr("finds no GPU"));
}

}  // namespace
}  // namespace wf::test
