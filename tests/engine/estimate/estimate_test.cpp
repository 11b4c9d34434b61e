#include "engine/estimate/estimate.hpp"

#include <gmock/gmock.h>

#include "engine/estimate/model.hpp"
#include "engine/formats/built_in.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/kernel_files.hpp"
#include "tests/support/kernel_shapes.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;

Workload workload_for(std::string_view options) {
  const Case point = cases_of(options).at(0);
  return workload_of(lesson_launchable(kernel_named(point.kernel), point), point);
}

/// Of a sum of 2^24 floats, in which `body` has in, out, n, its index i and a sum v to add to.
Estimate estimate_of_body(const std::string& body) {
  const std::string source =
      "__global__ void k(const float* in, float* out, int n) {\n"
      "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  float v = i < n ? in[i] : 0;\n" +
      body +
      "\n  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);\n"
      "  if (threadIdx.x == 0) out[blockIdx.x] = v;\n}\n";
  Case point = cases_of("kernel=shuffle sizes=2^24").at(0);
  point.kernel = "k.cu";
  return estimate_user_kernel({.file_name = "k.cu", .source = source, .id = "k.cu"}, point);
}

TEST(Estimate, HeldOutKernelsAreNearTheirRecordedTimesAndHaveTheirOccupancy) {
  for (const std::string gpu : {"h100", "h200"}) {
    const wf::Run run = open_recorded("recorded:" + gpu + "/ladder");
    const GpuModel& model = gpu_model(gpu);
    EXPECT_EQ(model.memory_bytes, run.gpu->memory_bytes);
    EXPECT_EQ(model.l2_bytes, run.gpu->l2_bytes);
    EXPECT_DOUBLE_EQ(model.peak_gb_s, run.gpu->peak_gb_s);
    int compared = 0;
    for (const Measurement& m : run.points) {
      if ((m.point.kernel == "strided-shared" || m.point.kernel == "vector-load") &&
          (m.point.n == 1 << 12 || m.point.n == 1 << 26)) {
        EXPECT_NEAR(estimate_lesson(m.point, gpu).seconds / m.device_time->median_s(), 1, 0.25)
            << describe(m.point);
        ++compared;
      }
    }
    EXPECT_EQ(compared, 4);
    for (const Measurement& m : open_recorded("recorded:" + gpu + "/block-size").points) {
      const auto resident =
          hopper_resident_blocks(m.point.block, m.usage->registers, m.usage->shared_bytes);
      EXPECT_EQ(static_cast<double>(resident * m.point.block) / 2048, m.usage->occupancy);
    }
  }
  EXPECT_EQ(hopper_resident_blocks(256, 33, 0), 6);
  EXPECT_EQ(hopper_resident_blocks(256, 32, 100 * 1024), 2);
  EXPECT_EQ(hopper_resident_blocks(1024, 65, 0), 0);
}

TEST(Estimate, EachLimitIsNamedForAKernelThatIsBuiltToHitIt) {
  for (const auto& [options, limit] : std::map<std::string, std::string>{
           {"kernel=vector-load sizes=2^12", "launch"},
           {"kernel=vector-load sizes=2^26", "memory-bandwidth"},
           {"kernel=vector-load sizes=2^26 memory=mapped", "bus"},
           {"kernel=column-thread shape=65536x64 axis=0", "memory-latency"},
           {"kernel=divergent-shared sizes=2^26", "instructions"},
           {"kernel=atomic-each sizes=2^26", "atomics"}}) {
    EXPECT_EQ(id_of(estimate_lesson(cases_of(options).at(0)).limited_by), limit) << options;
  }
  EXPECT_EQ(
      estimate_of_body("#pragma unroll\nfor (int k = 0; k < 99; ++k) __syncthreads();").limited_by,
      LimitedBy::barriers);
  const auto with_stride = [](const std::string& stride) {
    return estimate_of_body("__shared__ volatile float s[256 * 33];\nint at = threadIdx.x * " +
                            stride + ";\nfor (int k = 0; k < 4; ++k) { s[at] = v; v = s[at]; }");
  };
  EXPECT_EQ(with_stride("32").limited_by, LimitedBy::shared_memory);
  EXPECT_LT(3 * with_stride("33").seconds, with_stride("32").seconds);
}

TEST(Estimate, ABlockThatIsStoppedEarlyIsScaledToItsWholeShare) {
  for (const uint64_t n : {uint64_t{1} << 24, uint64_t{1} << 34}) {
    const LaunchWork work =
        workload_for("kernel=vector-load sizes=" + std::to_string(n)).launches.at(0);
    EXPECT_EQ(work.blocks, 8 * 132);
    EXPECT_NEAR(work.mean.input_bytes * 8 * 132 / (4.0 * static_cast<double>(n)), 1, 0.05);
  }
}

TEST(Estimate, NeitherOffsetsNorALongSegmentMisjudgeHowMuchOfATileIsLeft) {
  for (const std::string kind : {"uniform", "pareto"}) {
    const LaunchWork work =
        workload_for("kernel=segment-tile sizes=2^24 segments=" + kind + ":4").launches.at(0);
    // Five shuffles for each segment.
    const double shuffles = 5 * 0x1p22 / static_cast<double>(work.blocks);
    EXPECT_NEAR(work.mean.shared_wavefronts / shuffles, 1, 0.3) << kind;
    EXPECT_LT(work.most.shared_wavefronts / shuffles, 2) << kind;
  }
}

TEST(Estimate, TheLastSampledBlockGetsTheLastTicket) {
  const LaunchWork work = workload_for("kernel=last-block sizes=2^22").launches.at(0);
  EXPECT_EQ(work.longest_queue.integers, 1024);
  EXPECT_EQ(work.most.barriers, 3 * 8);
  EXPECT_NEAR(work.mean.barriers, 2 * 8, 0.01);
}

TEST(Estimate, ALoopThatPtxasUnrollsHasFourLoadsInFlight) {
  const auto trips = [](std::string_view options) {
    return workload_for(options).launches.at(0).most.path[sim::Stall::dram];
  };
  EXPECT_EQ(trips("kernel=row-block shape=1x16384"), 16384 / 256 / 4);
  EXPECT_EQ(trips("kernel=grid-stride sizes=2048"), 2048 / 256);
}

TEST(Estimate, KernelsThatWaitForOtherBlocksOrForCopiesEnd) {
  int tried = 0;
  for (const KernelFile& file : kernel_files()) {
    if (file.name == "grid_sync" || file.name == "cluster" || file.name == "bulk_copy") {
      const auto printed =
          Folder().run("warpfold estimate --sizes 2^22,2^30 --format csv " + file.source_options());
      const auto rows = parse_csv(printed.out);
      ASSERT_EQ(rows.size(), 2) << printed.err;
      EXPECT_EQ(rows[0].at("note") + rows[1].at("note"), "") << file.name;
      EXPECT_GT(std::stod(rows[1].at("estimated_time_s")), 0x1p32 / 3352e9) << file.name;
      ++tried;
    }
  }
  EXPECT_EQ(tried, 3);
}

TEST(Estimate, ASumByCompareAndSwapTakesARoundTripForEachBlock) {
  const auto rows = parse_csv(Folder()
                                  .run("warpfold estimate --sizes 2^16,2^24 --format csv " +
                                       KernelFile{"compare_and_swap"}.source_options())
                                  .out);
  ASSERT_EQ(rows.size(), 2);
  // As measured on an H100.
  EXPECT_NEAR(std::stod(rows[0].at("estimated_time_s")) / 67.8e-6, 1, 0.4);
  EXPECT_NEAR(std::stod(rows[1].at("estimated_time_s")) / 72.9e-3, 1, 0.4);
  EXPECT_EQ(rows[1].at("limited_by"), "atomics");
}

TEST(Estimate, AKernelMayBeInAnUnnamedNamespace) {
  const Folder folder;
  folder.write("a.cu", plain_kernel().source);
  folder.write("b.cu", "namespace {\n" + plain_kernel().source + "\n}\n");
  const auto seconds = [&](const std::string& file) {
    const auto printed = folder.run("warpfold estimate --sizes 2^20 --format csv --source " + file);
    return parse_csv(printed.out).at(0).at("estimated_time_s");
  };
  EXPECT_EQ(seconds("b.cu"), seconds("a.cu"));
}

TEST(Estimate, SaysThatItTookTheFirstOfSeveralKernels) {
  const auto printed =
      Folder().run("warpfold estimate --sizes 2^12 " + KernelFile{"several"}.source_options());
  EXPECT_EQ(printed.status, 0);
  EXPECT_THAT(printed.err, testing::ContainsRegex("this is the first; .*--entry: .*by_thread"));
}

TEST(Estimate, AFaultInTheSampledBlocksIsToldInPlaceOfATime) {
  EXPECT_THAT(error_of([] { estimate_of_body("if (i > 1 << 23) v += in[i + 1];"); }),
              HasSubstr("Line 4: thread 255 of block 65535"));
  EXPECT_THAT(error_of([] { estimate_of_body("while (i > 1 << 23 && v >= 0) v = v * v * 0.5f;"); }),
              HasSubstr("may never end"));
}

TEST(Estimate, TheCommandNeverGivesAnEstimateTheNameOfAMeasurement) {
  const Folder folder;
  folder.write("=mine.cu", plain_kernel().source);
  const auto printed = folder.run(
      "warpfold estimate --source ./=mine.cu --sizes 2^20,2^32,2^40 --gpu H200 --format csv | tee "
      "e.csv");
  const auto rows = parse_csv(printed.out);
  ASSERT_EQ(rows.size(), 3) << printed.err;
  EXPECT_EQ(rows[0].at("kernel") + ' ' + rows[0].at("origin") + ' ' + rows[0].at("gpu"),
            "'=mine.cu estimated h200");
  EXPECT_FALSE(rows[0].contains("time_s"));
  EXPECT_EQ(rows[0].at("limited_by"), "launch");
  EXPECT_THAT(rows[1].at("note"), HasSubstr("does not fit the kernel's n"));
  EXPECT_THAT(rows[2].at("note"), HasSubstr("needs 4 TiB"));
  EXPECT_EQ(rows[2].at("estimated_time_s"), "");
  const auto shown = folder.run("warpfold show e.csv");
  EXPECT_EQ(shown.status, 2) << shown.out;
  EXPECT_THAT(shown.err, HasSubstr("holds estimates"));

  for (const auto& [options, message] :
       std::map<std::string, std::string>{{"--gpu a100", "choose from h100, h200"},
                                          {"--kernel cub", "cub is a library call"},
                                          {"--memory managed", "no estimate for managed"}}) {
    const auto refused = folder.run("warpfold estimate " + options);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace wf::test
