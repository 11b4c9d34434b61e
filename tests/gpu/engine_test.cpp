#include <cmath>
#include <numeric>

#include "engine/compiler/target.hpp"
#include "engine/core/catalogue.hpp"
#include "engine/gpu/nvml.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/text.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace wf::test {
namespace {

using testing::Each;
using testing::HasSubstr;

/// Those that read the GPU's own memory, and need no copy of the input in wider elements.
std::string lean_kernels() {
  return join(catalogue(), ",", [](const KernelInfo& kernel) {
    const bool lean = kernel.on_gpu() && kernel.config.finish != Finish::relaunch_in_input &&
                      kernel.provider != Provider::streamed &&
                      kernel.provider != Provider::python && kernel.id != "thrust-index-array";
    return lean ? kernel.id : "";
  });
}

TEST_F(OnGpu, EveryKernelGivesTheKnownAnswers) {
  for (const KnownAnswer& known : known_answers()) {
    expect_known_answer(engine(), "all", known);
  }
}

TEST_F(OnGpu, EveryKernelGivesTheKnownOutputs) {
  const Folder folder;
  for (const KnownOutputs& known : known_outputs(folder)) {
    expect_known_outputs(engine(), "all", known);
  }
}

TEST_F(OnGpu, OneLongSegmentMayFollowAMillionShortOnes) {
  std::vector<int64_t> offsets((1 << 20) + 2);
  std::iota(offsets.begin(), offsets.end(), 0);
  offsets.back() += (1 << 24) - 1;
  const Folder folder;
  const std::string file =
      folder.write("a.npy", npy_bytes("'<i8'", "(1048578,)", false, bytes_of(offsets)));
  expect_known_outputs(engine(), "all", {"type=i32 pattern=ones segments=" + file, {1}});
}

TEST_F(OnGpu, AUsersOperatorRunsInTheLessonsAndTheLibrary) {
  const Folder folder;
  const std::string copy = "operator=" + folder.write("a.cuh", peak_to_mean());
  for (const char* shape : {"sizes=30000", "shape=100x300", "shape=3x1 axis=0"}) {
    expect_known_outputs(engine(), "all", {copy + " values=1,2,6 " + shape, {2}});
  }
}

TEST_F(OnGpu, CountsPass32Bits) {
  SKIP_UNLESS_FREE(5ULL << 30)
  for (const KnownAnswer& known : large_known_answers()) {
    expect_known_answer(
        engine(), "cpu-parallel,sequential-shared,first-add,grid-stride,shuffle,thrust,cub,tuned",
        known);
  }
}

TEST_F(OnGpu, IndicesPass32Bits) {
  SKIP_UNLESS_FREE(5ULL << 30)
  constexpr uint64_t place = (1ULL << 32) + 3;
  EXPECT_THAT(answers("op=argmax type=u8 sizes=2^32+5 kernel=" + lean_kernels(),
                      generator_of<uint8_t>([](uint64_t i) { return i == place; })),
              Each(Value(place)));
}

TEST_F(OnGpu, TreesDoNotStall) {
  expect_known_answer(engine(), "sequential-shared,shuffle,cub,tuned,exact",
                      {"pattern=ones sizes=20000000", "20000000"});
  const auto large =
      generator_of<float>([](uint64_t i) { return 0x1p31 * Noise(1).fraction(24, i); });
  for (const Value& sum : answers("kernel=sequential-shared,shuffle,cub,tuned sizes=1e8", large)) {
    EXPECT_NEAR(std::get<double>(sum), 1.07e17, 0.01e17);
  }
}

TEST_F(OnGpu, ALibraryIsSkippedWhereItDepartsFromTheRules) {
  const auto points = points_of(engine(), "kernel=cub,thrust,tuned op=min values=4,nan,9");
  EXPECT_THAT(points.at(0).note, HasSubstr("NaN"));
  EXPECT_EQ(points.at(1).status, Status::skipped);
  EXPECT_EQ(points.at(2).status, Status::ok);
}

TEST_F(OnGpu, OnlyAHotInputThatFitsL2IsMarkedCached) {
  const std::string sizes =
      std::to_string(gpu().l2_bytes / 4) + ',' + std::to_string(gpu().l2_bytes * 8);
  for (const Measurement& m :
       points_of(engine(), "kernel=tuned type=u8 cache=cold,hot sizes=" + sizes, Task::measure)) {
    EXPECT_EQ(m.cached, m.point.cache == Cache::hot && m.point.n < gpu().l2_bytes);
    // Not a speed goal but a law: a figure above it would show a fault in the timing.
    EXPECT_TRUE(m.cached || bandwidth_gb_s(m.point, m.device_time->median_s()) < gpu().peak_gb_s);
  }
}

TEST_F(OnGpu, EachMemoryKindHasItsClocksPeakAndPhases) {
  const auto points = points_of(engine(),
                                "kernel=in-place,cub,thrust op=sum,sort type=i32 sizes=1e6 "
                                "memory=device,mapped,pinned,pageable",
                                Task::measure);
  ASSERT_EQ(points.size(), 16);
  for (const Measurement& m : points) {
    SCOPED_TRACE(describe(m.point));
    const Memory memory = m.point.memory;
    ASSERT_EQ(m.status, Status::ok) << m.note;
    EXPECT_EQ(m.device_time.has_value(), m.point.kernel != "thrust" && memory != Memory::pageable);
    EXPECT_EQ(*m.peak_gb_s == gpu().peak_gb_s, memory == Memory::device);
    EXPECT_EQ((*m.phases)[Phase::transfer] > 0,
              memory == Memory::pinned || memory == Memory::pageable);
    EXPECT_TRUE(m.call_time && m.device_free);
    EXPECT_EQ(m.usage.has_value(), m.point.kernel != "thrust");
  }
}

TEST_F(OnGpu, ALibrarysPointHasItsMainLaunch) {
  const auto points = points_of(engine(), "kernel=cub,tuned sizes=1,2^26", Task::measure);
  ASSERT_EQ(points.size(), 4);
  for (const Measurement& m : points) {
    SCOPED_TRACE(describe(m.point));
    const ResourceUsage usage = m.usage.value();
    const bool large = m.point.n > 1;
    EXPECT_EQ(usage.launches, large && m.point.kernel == "cub" ? 2 : 1);
    EXPECT_TRUE(large ? usage.grid >= gpu().multiprocessors : usage.grid == 1) << usage.grid;
    EXPECT_TRUE(usage.block > 0 && usage.block % 32 == 0) << usage.block;
    EXPECT_GT(usage.registers, 0);
    EXPECT_TRUE(usage.occupancy > 0 && usage.occupancy <= 1) << usage.occupancy;
  }
}

TEST_F(OnGpu, APointHasTheTickOfItsSamplesAndTheClocks) {
  const Measurement m = points_of(engine(), "kernel=shuffle sizes=1024", Task::measure).at(0);
  const uint64_t tick = m.device_time->info().tick_ns;
  ASSERT_GE(tick, 16);
  EXPECT_LE(tick, 2048);
  for (const int64_t sample : m.device_time->samples_ns()) {
    EXPECT_NEAR(std::remainder(sample, tick), 0, static_cast<double>(tick) / 8) << sample;
  }
  EXPECT_EQ(m.clocks.has_value(), !nvml_driver_version().empty());
}

TEST_F(OnGpu, ALessonRunsFromPtxOnAGpuThatNvrtcDoesNotKnow) {
  GpuInfo unknown = gpu();
  unknown.compute_capability += 4;
  if (for_gpu({}, unknown.compute_capability).compute_capability > gpu().compute_capability) {
    GTEST_SKIP() << "this GPU could not run that PTX";
  }
  Gpu device(0, unknown);
  const std::vector<Case> cases = cases_of("kernel=shuffle,cooperative sizes=5000");
  EXPECT_THAT(answers_on(*open_gpu_backend(device, cases), cases,
                         generator_of<float>([](uint64_t /*i*/) { return 2; })),
              testing::ElementsAre(Value(10000.0), Value(10000.0)));
}

TEST_F(OnGpu, AFailedAllocationIsSkippedAndTheGpuStaysUsable) {
  EXPECT_THAT(points_of(engine(), "kernel=cub sizes=2^45").at(0).note,
              testing::MatchesRegex("needs .* of GPU memory, and .* is free"));
  EXPECT_THROW(allocate_device(1ULL << 45), Skipped);
  EXPECT_THROW(allocate_pinned(1ULL << 50), Skipped);
  EXPECT_EQ(points_of(engine(), "kernel=cub sizes=1000").at(0).status, Status::ok);
}

TEST_F(OnGpu, StreamedTakesAnInputThatTheGpuCannotHold) {
  points_of(engine(),
            "kernel=streamed type=i32 op=argmin sizes=1");  // the engine takes what it always needs
  const DeviceBytes ballast = allocate_device(free_device_bytes() - (256 << 20));
  const auto points =
      points_of(engine(), "kernel=cub,streamed type=i32 op=argmin memory=pageable sizes=2^27+1");
  EXPECT_THAT(points.at(0).note, HasSubstr("of GPU memory"));
  EXPECT_EQ(points.at(1).status, Status::ok) << points.at(1).note;
}

}  // namespace
}  // namespace wf::test
