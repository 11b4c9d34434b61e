// GPUs that these tests cannot have, by the properties that they are documented to report.
#include <random>

#include <gmock/gmock.h>

#include "engine/analysis/gate.hpp"
#include "engine/compiler/target.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/gpu/properties.hpp"
#include "engine/gpu/timer.hpp"
#include "engine/gpu/warm_up.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

/// Two events on a clock that ticks, the first at a random moment.
class Events {
 public:
  explicit Events(int64_t tick_ns) : tick_ns_(tick_ns) {}

  int64_t read(int64_t true_ns) {
    const auto start = static_cast<int64_t>(bits_() % tick_ns_);
    return (start + true_ns) / tick_ns_ * tick_ns_;
  }
  Timing timing(int64_t true_ns, size_t count = 1000) {
    std::vector<int64_t> samples(count);
    std::ranges::generate(samples, [&] { return read(true_ns); });
    samples[0] *= 50;
    return Timing(samples, {}, {.tick_ns = static_cast<uint64_t>(tick_ns_)});
  }
  wf::Run run(int64_t true_ns) {
    wf::Run made;
    for (uint64_t n = 1; n <= 9; ++n) {
      made.points.push_back({.point = {{.n = n}, "cub"}, .device_time = timing(true_ns)});
    }
    return made;
  }

 private:
  int64_t tick_ns_;
  std::mt19937_64 bits_{7};
};

TEST(Tick, IsFoundFromKernelsOfManyLengths) {
  for (const int64_t tick : {32, 1000, 1024}) {
    Events events(tick);
    std::vector<int64_t> readings(64);
    for (int64_t i = 0; i < 64; ++i) {
      readings[i] = events.read(2200 + 2 * i * i);
    }
    EXPECT_EQ(tick_of(readings), tick);
  }
  EXPECT_EQ(tick_of({2048, 2048, 2048}), 0);
}

TEST(Tick, AMicrosecondLeavesTheMedianAndItsIntervalHonest) {
  Events events(1024);
  int held = 0;
  for (int64_t true_ns = 3600; true_ns < 4600; true_ns += 5) {
    const double true_s = static_cast<double>(true_ns) / 1e9;
    EXPECT_NEAR(events.timing(true_ns).median_s(), true_s, 0.015 * true_s);
    held += median_interval(events.timing(true_ns, 100))->contains(true_s) ? 1 : 0;
  }
  EXPECT_GE(held, 185) << "of 200";
  EXPECT_GT(Timing(std::vector<int64_t>(20, 4096), {}, {.tick_ns = 1024}).noise(), 0.01);
}

TEST(Tick, NeitherFakesNorHidesAChangeAtFourMicroseconds) {
  Events events(1024);
  const auto outcome = [&](int64_t old_ns, int64_t new_ns) {
    const wf::Run before = run_from_json(run_to_json(events.run(old_ns)));
    const wf::Run after = events.run(new_ns);
    return apply_gate(compare(before, after), 5).outcome();
  };
  EXPECT_EQ(outcome(3560, 3610), GateOutcome::pass) << "plain medians are 3072 and 4096";
  EXPECT_EQ(outcome(3700, 4400), GateOutcome::fail) << "plain medians are both 4096";
}

TEST(OtherGpus, HaveTheirPublishedPeaks) {
  EXPECT_NEAR(peak_bandwidth({.name = "Tesla T4"}, 5'001'000, 256), 320, 1);
  EXPECT_NEAR(peak_bandwidth({.name = "NVIDIA A100-SXM4-40GB"}, 1'215'000, 5120), 1555, 1);
  EXPECT_NEAR(peak_bandwidth({.name = "NVIDIA GeForce RTX 5090"}, 14'001'000, 512), 1792, 1);
  EXPECT_EQ(peak_bandwidth({.name = "NVIDIA GB10", .integrated = true}, 8'533'000, 256), 273);
  EXPECT_EQ(peak_bandwidth({.name = "Orin", .integrated = true}, 1'300'000, 256), 0);
}

TEST(OtherGpus, AnIntegratedOneSharesTheHostsMemory) {
  EXPECT_EQ(free_bytes_if_integrated(2ULL << 30, 100ULL << 30), 99ULL << 30);
  EXPECT_EQ(free_bytes_if_integrated(1000, 2000), 1000);
  EXPECT_TRUE(reads_own_memory({.integrated = true}, Memory::mapped));
  EXPECT_FALSE(reads_own_memory({.integrated = true}, Memory::pinned));
  EXPECT_FALSE(reads_own_memory({}, Memory::mapped));
}

TEST(OtherGpus, AreWorkedUntilTheirClocksStopRising) {
  uint64_t rounds = 0;
  const auto work = [&] { ++rounds; };
  const auto idle_geforce = [&] {
    return GpuClocks{std::min<uint64_t>(210 + rounds / 3 * 500, 2710), rounds < 18 ? 405U : 10501U};
  };
  EXPECT_EQ(warm_up(work, idle_geforce), (GpuClocks{2710, 10501}));
  EXPECT_EQ(rounds, 23);
}

TEST(OtherGpus, OneThatNvrtcDoesNotKnowGetsPtx) {
  const CompileRequest request{"k.cu", "__global__ void k() {}", {"k"}};
  EXPECT_THAT(compile(for_gpu(request, 86)).code, testing::StartsWith("\177ELF"));
  EXPECT_THAT(compile(for_gpu(request, 990)).code, testing::ContainsRegex("\\.target sm_1[0-9]+"));
}

TEST(OtherGpus, GetMachineCodeIfNvccKnowsThemAndElsePtx) {
  const Folder folder;
  folder.write("try.cmake", "include(" WARPFOLD_SOURCE_DIR R"(/cmake/Architectures.cmake)
    foreach(gpus "86;86;120" 121 "")
      warpfold_architectures(chosen "${gpus}" "100;120;75;80;86;90")
      message("${chosen}")
    endforeach())");
  EXPECT_EQ(folder.run("cmake -P try.cmake").err, "86;120\n120-virtual\n90-real;75-virtual\n");
}

}  // namespace
}  // namespace wf::test
