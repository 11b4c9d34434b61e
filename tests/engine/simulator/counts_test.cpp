#include <gmock/gmock.h>

#include "engine/simulator/machine/access_cost.hpp"
#include "tests/engine/simulator/harness.hpp"

namespace wf {
namespace {

Counts tree_counts(std::string_view loop) {
  const Outcome outcome = run_body("__shared__ int s[256]; s[t] = in[t]; __syncthreads();" +
                                       std::string(loop) + "if (t == 0) *out = s[0];",
                                   {.threads = 256});
  EXPECT_THAT(outcome.out, testing::ElementsAre(32896));
  return outcome.trace.launches.at(0).counts;
}

// The figures of these two are Nsight Compute's, on an H200.

TEST(Counts, OfADoublingStrideEqualTheHardwares) {
  const Counts counts = tree_counts(R"(
    for (int d = 1; d < n; d *= 2) {
      if (2 * d * t < n) s[2 * d * t] += s[2 * d * t + d];
      __syncthreads();
    })");
  EXPECT_EQ(counts.shared_load_wavefronts, 95);
  EXPECT_EQ(counts.shared_store_wavefronts, 55);
  EXPECT_EQ(counts.bank_conflicts, 105);
  EXPECT_EQ(counts.global_load_requests, 8);
  EXPECT_EQ(counts.global_load_sectors, 32);
}

TEST(Counts, OfAHalvingStrideEqualTheHardwares) {
  const Counts counts = tree_counts(R"(
    for (int d = n / 2; d > 0; d /= 2) {
      if (t < d) s[t] += s[t + d];
      __syncthreads();
    })");
  EXPECT_EQ(counts.shared_load_wavefronts, 25);
  EXPECT_EQ(counts.shared_store_wavefronts, 20);
  EXPECT_EQ(counts.bank_conflicts, 0);
  EXPECT_EQ(counts.global_load_requests, 8);
  EXPECT_EQ(counts.global_load_sectors, 32);
  EXPECT_EQ(counts.barriers, 9 * 8);
  EXPECT_EQ(counts.divergent_branches, 5 + 1);  // strides 16 to 1, and the last store
}

TEST(Counts, ActiveLanesAreThoseOfEachLine) {
  const std::string source = kernel_source("if (t < n / 8)\nout[t] = in[8 * t];");
  const Trace trace = run_source(source, {.outputs = 4}).trace;
  const auto& lines = trace.launches.at(0).lines;
  const auto line = std::ranges::find(lines, line_with(source, "out[t]"), &LineCounts::line);
  ASSERT_NE(line, lines.end());
  EXPECT_EQ(mean_active_lanes(line->counts), 4);
  EXPECT_EQ(line->counts.global_load_sectors, 4);
  EXPECT_EQ(line->counts.global_load_bytes, 16);
  EXPECT_EQ(line->counts.global_store_sectors, 1);
}

template <class Function>
sim::Lanes addresses(Function of_lane) {
  sim::Lanes all{};
  for (uint64_t lane = 0; lane < all.size(); ++lane) {
    all[lane] = of_lane(lane);
  }
  return all;
}

sim::SharedCost strided(unsigned stride, unsigned bytes, LaneMask lanes = sim::all_lanes) {
  return sim::shared_cost(addresses([&](uint64_t lane) { return lane * stride; }), lanes, bytes,
                          true);
}

TEST(Banks, ServeOneWordAWavefront) {
  EXPECT_EQ(strided(0, 4).wavefronts, 1);
  EXPECT_EQ(strided(1, 1).wavefronts, 1);
  EXPECT_EQ(strided(8, 4).wavefronts, 2);
  EXPECT_EQ(strided(132, 4).wavefronts, 1);
  EXPECT_EQ(strided(128, 4).conflicts, 31);
  EXPECT_EQ(strided(8, 4, 0x1ffff).conflicting_lanes, 0x10001);
}

TEST(Banks, WideAccessesNeedMoreWavefrontsWithoutConflicting) {
  EXPECT_EQ(strided(8, 8).wavefronts, 2);
  EXPECT_EQ(strided(16, 16).wavefronts, 4);
  EXPECT_EQ(strided(16, 16).conflicts, 0);
  EXPECT_EQ(strided(32, 16).conflicts, 4);
  EXPECT_EQ(strided(0, 8).wavefronts, 1);
  // As Nsight Compute counts on an H200: lanes without a neighbour go together, and then conflict.
  EXPECT_EQ(strided(8, 8, 0x55555555).conflicts, 1);
  EXPECT_EQ(strided(8, 8, 0x00010007).conflicts, 0);
}

TEST(Sectors, AnUnalignedWarpTouchesOneMore) {
  const auto cost =
      sim::global_cost(addresses([](uint64_t lane) { return 128 - 4 * lane; }), sim::all_lanes, 4);
  EXPECT_EQ(cost.sectors, 5);
  EXPECT_EQ(cost.used_bytes, 128);
}

}  // namespace
}  // namespace wf
