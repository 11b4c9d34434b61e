#include "engine/gpu/range_profiler.hpp"

#include <cmath>

#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include "engine/core/counters.hpp"
#include "engine/system/shared_library.hpp"

namespace wf::test {
namespace {

TEST(Cupti, KnowsEveryMetricOnEveryChipFromTuringToBlackwell) {
#ifndef WARPFOLD_CUPTI
  GTEST_SKIP() << "this build has no CUPTI";
#endif
  if (CUDART_VERSION >= 13020 && !SharedLibrary({"libcuda.so.1"})) {
    GTEST_SKIP() << "with no driver, CUPTI 13.2 overflows its stack";
  }
  const auto chips = chip_support();
  for (const char* chip : {"TU104", "GA100", "GA102", "AD102", "GH100", "GB100", "GB202"}) {
    EXPECT_TRUE(chips.contains(chip)) << chip;
  }
  for (const auto& [chip, support] : chips) {
    if (chip.ends_with('B')) {  // integrated, as GA10B
      EXPECT_THAT(support.missing, testing::Each(testing::StartsWith("dram__"))) << chip;
      EXPECT_THAT(support.missing, testing::SizeIs(2)) << chip;
    } else {
      EXPECT_THAT(support.missing, testing::IsEmpty()) << chip;
    }
    EXPECT_THAT(support.passes, testing::AllOf(testing::Ge(1), testing::Le(10))) << chip;
  }
}

std::string cupti_name(Metric metric) {
  return std::string(info_of(metric).cupti_name);
}

TEST(Cupti, LoadsAreOfTheMeasuredTimeAndStallsOfAWarpsCycles) {
  const Counters counters = counters_from({{"gpu__time_duration.sum", 200'000},
                                           {"smsp__average_warp_latency_per_inst_issued.ratio", 40},
                                           {cupti_name(Metric::dram_load), 43},
                                           {cupti_name(Metric::barrier), 10},
                                           {cupti_name(Metric::achieved_occupancy), 50},
                                           {cupti_name(Metric::active_lanes), NAN}},
                                          100e-6);
  EXPECT_EQ(
      counters,
      (Counters{{Metric::dram_load, 86}, {Metric::barrier, 25}, {Metric::achieved_occupancy, 50}}));
}

}  // namespace
}  // namespace wf::test
