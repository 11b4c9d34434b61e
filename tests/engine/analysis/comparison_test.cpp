#include "engine/analysis/comparison.hpp"

#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "engine/analysis/gate.hpp"
#include "engine/formats/built_in.hpp"
#include "engine/session/measuring_again.hpp"

namespace wf {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Timing steady(double seconds) {
  return Timing(std::vector<int64_t>(20, std::llround(seconds * 1e9)));
}

Measurement timed(uint64_t n, double seconds, const std::string& kernel = "cub") {
  return {.point = {{.n = n}, kernel},
          .device_time = steady(seconds),
          .call_time = steady(seconds + 10e-6)};
}

Measurement with_status(Status status, uint64_t n, double seconds = 1e-3) {
  Measurement m = timed(n, seconds);
  m.status = status;
  return m;
}

Run run_with(std::vector<Measurement> points) {
  return {.gpu = GpuInfo{.name = "A"}, .points = std::move(points)};
}

std::vector<Verdict> verdicts(const Comparison& comparison) {
  std::vector<Verdict> found(comparison.pairs.size());
  std::ranges::transform(comparison.pairs, found.begin(), &PointPair::verdict);
  return found;
}

/// Samples as a GPU gives them: skewed, correlated, with outliers, in ticks of 32 ns. The standard
/// distributions differ between libraries, so only the engine's bits are used.
class Noise {
 public:
  double uniform() { return (static_cast<double>(bits_() >> 11U) + 0.5) * 0x1p-53; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(6.283185307179586 * uniform());
  }

  Timing timing(double median_s, size_t count, double correlation) {
    std::vector<int64_t> samples(count);
    double state = normal();
    for (int64_t& sample : samples) {
      state = correlation * state + std::sqrt(1 - correlation * correlation) * normal();
      const double outlier = state > 2 ? 3 : 1;
      sample = 32 * std::llround(median_s * std::exp(0.05 * state) * outlier * 1e9 / 32);
    }
    return Timing(samples);
  }

 private:
  std::mt19937_64 bits_{2031};
};

TEST(Intervals, HoldTheTrueRatioOfCorrelatedQuantisedSamples) {
  struct Trial {
    size_t samples;
    double correlation;
    int least_held;  // of 1000
  };
  for (const auto& [samples, correlation, least] : {Trial{3, 0, 950},
                                                    {6, 0, 950},
                                                    {20, 0, 950},
                                                    {100, 0, 950},
                                                    {20, 0.5, 930},
                                                    {100, 0.5, 930},
                                                    {100, 0.9, 900}}) {
    Noise noise;
    int held = 0;
    for (int i = 0; i < 1000; ++i) {
      const Timing before = noise.timing(8e-6, samples, correlation);
      const Timing after = noise.timing(9.6e-6, samples, correlation);
      held += sampled_change(before, after)->interval(0.95).contains(1.2);
    }
    EXPECT_GE(held, least) << samples << " samples, correlation " << correlation;
    RecordProperty(std::to_string(samples) + "_" + std::to_string(correlation), held);
  }
}

TEST(Intervals, ForgiveDriftAndStillFindATenthOnALargeCase) {
  Noise noise;
  wf::Run before = run_with({});
  wf::Run same = before;
  wf::Run slower = before;
  for (uint64_t n = 0; n < 500; ++n) {
    const auto add = [&](wf::Run& run, uint64_t size, double seconds) {
      run.points.push_back(
          {.point = {{.n = size}, "cub"},
           .device_time = noise.timing(seconds + 1e-6 * noise.uniform(), 100, 0.5)});
    };
    add(before, n, 4e-6);
    add(same, n, 4e-6);
    add(before, 1000 + n, 400e-6);
    add(same, 1000 + n, 400e-6);
    add(slower, 1000 + n, 440e-6);
  }
  EXPECT_GE(std::ranges::count(verdicts(compare(before, same)), Verdict::within_noise), 985);
  EXPECT_THAT(apply_gate(compare(before, same), 2).failures, IsEmpty());
  EXPECT_GE(std::ranges::count(verdicts(compare(before, slower)), Verdict::slower), 485);
}

// Several experiments share cases, each measured by a process of its own on one GPU.
TEST(Intervals, CallTheSameCodeTheSameInTheRecordedRuns) {
  for (const std::string gpu : {"h100", "h200"}) {
    std::vector<wf::Run> runs;
    // These were recorded on one card. Those with counters are from another.
    for (const char* preset : {"overview", "versus", "cache", "beyond", "accuracy", "alignment"}) {
      runs.push_back(open_recorded("recorded:" + gpu + "/" + preset));
    }
    int compared = 0;
    int flagged = 0;
    for (size_t i = 0; i < runs.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        for (const PointPair& pair : compare(runs[i], runs[j]).pairs) {
          const bool same = pair.ratio && pair.before->point == pair.after->point;
          compared += same;
          flagged += same && pair.verdict != Verdict::within_noise;
        }
      }
    }
    EXPECT_GT(compared, 200);
    EXPECT_LT(flagged, compared / 20) << gpu;
    RecordProperty(gpu, std::to_string(flagged) + " of " + std::to_string(compared));
  }
}

TEST(Intervals, TurnOverWhenTheRunsAreSwapped) {
  Noise noise;
  const Timing a = noise.timing(5e-6, 40, 0.3);
  const Timing b = noise.timing(7e-6, 4, 0.3);
  EXPECT_NEAR(sampled_change(a, b)->interval(0.95).low * sampled_change(b, a)->interval(0.95).high,
              1, 1e-12);
}

TEST(Intervals, ComeFromASummaryOnlyIfItHasASpreadAndACount) {
  EXPECT_FALSE(median_interval(Timing({1000})));
  EXPECT_FALSE(median_interval(Timing::from_summary({.seconds = 1, .count = 50})));
  EXPECT_FALSE(median_interval(Timing::from_summary({.seconds = 1, .deviation = 0.1})));
  const auto interval = median_interval(
      Timing::from_summary({.seconds = 1, .is_mean = true, .deviation = 0.1, .count = 400}));
  EXPECT_NEAR(interval->high, 1.02, 0.001);
}

TEST(Comparison, GivesEveryPointAVerdict) {
  const wf::Run before =
      run_with({timed(1, 1e-3), timed(2, 1e-3), timed(3, 4e-6), timed(4, 1e-3), timed(5, 1e-3),
                timed(6, 1e-3), with_status(Status::wrong, 7), timed(8, 1e-3)});
  const wf::Run after =
      run_with({timed(1, 1.2e-3), timed(2, 0.5e-3), timed(3, 4.9e-6),
                with_status(Status::wrong, 4, 1e-6), with_status(Status::failed, 5),
                with_status(Status::skipped, 6), timed(7, 1e-6), timed(9, 1e-3)});
  const Comparison comparison = compare(before, after);
  EXPECT_THAT(verdicts(comparison),
              ElementsAre(Verdict::slower, Verdict::faster, Verdict::within_noise, Verdict::wrong,
                          Verdict::failed, Verdict::skipped, Verdict::now_right, Verdict::only_new,
                          Verdict::only_old));
  EXPECT_EQ(describe_ratio(comparison.pairs[0]), "1.200 (1.191 to 1.210)");
  EXPECT_EQ(doubt_about(comparison.pairs[0]), "");
  EXPECT_EQ(doubt_about(comparison.pairs[2]), "the noise may hide a change");
  EXPECT_FALSE(comparison.pairs[3].ratio);
  EXPECT_FALSE(comparison.pairs[6].ratio);
  EXPECT_THAT(comparison.warnings, IsEmpty());

  EXPECT_THAT(apply_gate(comparison, 18).failures,
              ElementsAre(HasSubstr("takes 1.200"), HasSubstr("wrong"), HasSubstr("failed"),
                          HasSubstr("now skipped"), HasSubstr("missing")));
  EXPECT_EQ(apply_gate(comparison, 21).failures.size(), 4);
  EXPECT_EQ(apply_gate(comparison, 10).unproven, 1);
}

TEST(Comparison, NeverMixesClocks) {
  const wf::Run before = run_with({timed(1, 10e-6), timed(2, 10e-6)});
  wf::Run after = before;
  after.points[0].device_time.reset();
  const Comparison comparison = compare(before, after);
  EXPECT_EQ(comparison.pairs[0].ratio->clock, Clock::call);
  EXPECT_EQ(comparison.pairs[0].ratio->value, 1);
  EXPECT_EQ(comparison.pairs[1].ratio->clock, Clock::device);
  EXPECT_THAT(comparison.warnings, ElementsAre(HasSubstr("only one run has a device time")));
  EXPECT_EQ(compare(before, after, Clock::call).pairs[1].ratio->clock, Clock::call);

  wf::Run device_only = before;
  device_only.points[0].call_time.reset();
  EXPECT_EQ(compare(device_only, after).pairs[0].verdict, Verdict::no_common_time);
  EXPECT_THAT(apply_gate(compare(device_only, after), 5).failures,
              ElementsAre(HasSubstr("same clock")));
}

TEST(Comparison, MatchesAcrossASettingOnlyWhereEachRunHasOneValue) {
  const wf::Run before = run_with({timed(1, 1e-3), timed(2, 1e-3)});
  wf::Run after = before;
  for (Measurement& m : after.points) {
    m.point.seed = 7;
    m.point.cache = Cache::hot;
  }
  EXPECT_THAT(verdicts(compare(before, after)),
              ElementsAre(Verdict::within_noise, Verdict::within_noise));
  EXPECT_THAT(compare(before, after).warnings,
              ElementsAre(HasSubstr("seed differs"), HasSubstr("cache differs: 'cold'")));

  after.points[1].point.seed = 8;
  EXPECT_EQ(count_verdicts(compare(before, after)), "2 only old, 2 only new");
  const wf::Run other_kernel = run_with({timed(1, 1e-3, "tuned")});
  EXPECT_THAT(compare(before, other_kernel).warnings, Contains(HasSubstr("no point in common")));
  EXPECT_THAT(apply_gate(compare(run_with({}), other_kernel), 5).failures,
              ElementsAre("no point could be compared"));
}

TEST(Comparison, WarnsWhereMethodsDiffer) {
  wf::Run before = run_with({timed(1, 1e-3, "mine")});
  before.platform = {.toolkit = "12.8", .cub = "3.0.1"};
  before.user_kernels = {{.source = "one", .id = "mine"}};
  wf::Run after = before;
  after.user_kernels[0].source = "another";
  after.platform = {.toolkit = "13.0", .cub = "3.2.0"};
  after.gpu->name = "B";
  after.sampling.point_s = 1;
  after.complete = false;
  after.points[0].device_time = Timing({1000, 1000, 1000}, {1});
  EXPECT_THAT(compare(before, after).warnings,
              ElementsAre("the GPU differs: A in the old run, B in the new", HasSubstr("toolkit"),
                          HasSubstr("CUB"), HasSubstr("time allowed"), HasSubstr("stopped"),
                          "the source of 'mine' differs", HasSubstr("throttled in the new")));
}

TEST(Comparison, HoldsARatioWithNoIntervalToTheGateAsItIs) {
  const auto bare = [](double seconds) {
    return run_with({{.point = imported_case("scan", {}),
                      .call_time = Timing::from_summary({.seconds = seconds}),
                      .imported = SharedOptional(Imported{Tool::google_benchmark})}});
  };
  const wf::Run before = bare(1);
  const wf::Run after = bare(1.06);
  const Comparison comparison = compare(before, after);
  EXPECT_EQ(comparison.pairs.at(0).verdict, Verdict::no_interval);
  EXPECT_THAT(comparison.warnings, Contains(HasSubstr("no interval")));
  EXPECT_EQ(apply_gate(comparison, 5).failures.size(), 1);
  EXPECT_THAT(apply_gate(comparison, 7).failures, IsEmpty());
  EXPECT_THAT(compare(before, run_with({timed(1, 1)})).warnings, Contains(HasSubstr("tool")));
}

TEST(Comparison, ReadsAHostsDriftFromNeighbouringSizes) {
  const auto on_host = [](double level, double zigzag) {
    wf::Run run;
    for (uint64_t n = 0; n < 8; ++n) {
      run.points.push_back({.point = {{.memory = Memory::host, .n = n}, "cpu-sequential"},
                            .call_time = steady(level * (n % 2 == 0 ? 1 : zigzag))});
    }
    return run;
  };
  EXPECT_EQ(count_verdicts(compare(on_host(1, 1), on_host(1.15, 1))), "8 slower");
  EXPECT_EQ(count_verdicts(compare(on_host(1, 1), on_host(1, 1.15))), "8 within noise");
  EXPECT_EQ(count_verdicts(compare(on_host(1, 1), on_host(1, 2))), "4 slower, 4 within noise");
}

TEST(MeasuringAgain, RepeatsExactlyThePointsAskedFor) {
  for (const Preset& preset : presets()) {
    std::vector<Case> cases = expand(preset.sweeps);
    std::vector<Case> again = expand(sweeps_for(cases));
    std::ranges::sort(cases);
    std::ranges::sort(again);
    EXPECT_TRUE(cases == again) << preset.id;
  }
}

TEST(MeasuringAgain, NeverMixesGpusNorHidesAWrongResult) {
  const wf::Run run =
      run_with({timed(1, 1), timed(2, 1), with_status(Status::wrong, 3), timed(4, 1)});
  wf::Run again = run_with({timed(1, 2), timed(3, 2), with_status(Status::skipped, 4)});
  again.date = "2031-05-17T09:30:00Z";
  wf::Run expected = run;
  expected.points[0] = again.points[0];
  expected.points[0].note = "measured again 2031-05-17T09:30:00Z";
  EXPECT_TRUE(with_points_again(run, again) == expected);

  again.gpu->name = "B";
  EXPECT_THAT(why_not_again(run, run.points[0].point, again), HasSubstr("GPU is A"));
  EXPECT_TRUE(with_points_again(run, again) == run);
}

}  // namespace
}  // namespace wf
