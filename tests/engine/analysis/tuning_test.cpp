#include "engine/analysis/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include <gmock/gmock.h>

namespace wf {
namespace {

/// Variant i takes 100 + i microseconds. Each round misjudges it by a share that falls with the
/// time allowed.
class NoisyVariants {
 public:
  explicit NoisyVariants(unsigned seed) : bits_(seed) {
    for (uint64_t i = 0; i < 50; ++i) {
      cases.push_back({{.n = 1 << 26}, "mine.cu", i + 1});
    }
    std::ranges::shuffle(cases, bits_);
  }

  std::vector<Measurement> race() {
    std::vector<Measurement> points = race_variants(
        cases, {{{.n = 1 << 26}, "cub"}},
        [&](const std::vector<Case>& asked, SamplingLimits limits) {
          rounds.push_back(asked);
          std::vector<Measurement> measured;
          for (const Case& point : rounds.size() == stopped_in ? std::vector<Case>() : asked) {
            measured.push_back(measure(point, limits));
          }
          return measured;
        });
    std::erase_if(points, [](const Measurement& m) { return m.point.kernel == "cub"; });
    std::ranges::sort(points, ranks_before);
    return points;
  }

  std::vector<Case> cases;
  std::vector<std::vector<Case>> rounds;
  size_t wrong_in = 0;  // the round, from 1, in which every variant is wrong
  size_t stopped_in = 0;

 private:
  Measurement measure(const Case& point, SamplingLimits limits) {
    const double noise = static_cast<double>(bits_() % 2001) / 1000 - 1;
    const double ns = (99e3 + 1e3 * static_cast<double>(point.block)) *
                      (1 + 0.005 * noise / std::sqrt(limits.point_s));
    return {.point = point,
            .status = rounds.size() == wrong_in ? Status::wrong : Status::ok,
            .device_time = Timing({std::llround(ns)})};
  }

  std::mt19937 bits_;
};

TEST(Tuning, NoiseInTheFirstRoundDoesNotPickTheWinner) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    NoisyVariants variants(seed);
    const std::vector<Measurement> points = variants.race();
    ASSERT_EQ(points.size(), 50);
    EXPECT_EQ(points[0].point.block, 1) << seed;
    EXPECT_EQ(points[0].round, 3);
    EXPECT_EQ(points.back().round, 1);
  }
}

TEST(Tuning, SlowVariantsAreDroppedAndTheBaselineIsMeasuredOnce) {
  NoisyVariants variants(1);
  variants.race();
  ASSERT_THAT(variants.rounds,
              testing::ElementsAre(testing::SizeIs(50), testing::SizeIs(16), testing::SizeIs(5)));
  EXPECT_EQ(variants.rounds[2].back().kernel, "cub");
}

TEST(Tuning, IfTheFinalistsAreWrongTheNextBestGetTheirTurn) {
  NoisyVariants variants(1);
  variants.wrong_in = 3;
  const std::vector<Measurement> points = variants.race();
  EXPECT_EQ(points[0].status, Status::ok);
  EXPECT_EQ(points[0].round, 3);
  EXPECT_EQ(std::ranges::count(points, Status::wrong, &Measurement::status), 4);
}

TEST(Tuning, ItEndsIfNoVariantIsRightOrItIsStopped) {
  NoisyVariants wrong(1);
  wrong.wrong_in = 1;
  EXPECT_EQ(wrong.race()[0].status, Status::wrong);
  EXPECT_EQ(wrong.rounds.size(), 1);

  NoisyVariants stopped(1);
  stopped.stopped_in = 2;
  EXPECT_EQ(stopped.race().size(), 50);
  EXPECT_EQ(stopped.rounds.size(), 2);
}

}  // namespace
}  // namespace wf
