// The Step picture as plain values, from real traces.
#include <algorithm>
#include <set>

#include <gmock/gmock.h>

#include "engine/text/text.hpp"
#include "ui/session/tracer.hpp"
#include "ui/views/step/captions.hpp"
#include "ui/views/step/loops.hpp"
#include "ui/views/step/tree_layout.hpp"

namespace wf::stepping {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Texts = std::vector<std::string>;

TimelinePtr timeline_of(TraceRequest request) {
  request.steps = true;
  return std::make_shared<const Timeline>(run_trace(request, StopFlag{false}));
}

Texts texts(const Tree& tree, size_t strip, size_t frame = 1'000'000) {
  Texts row;
  for (size_t cell = 0; cell < tree.band_of(strip).cells(); ++cell) {
    const Version* value = tree.value({strip, cell}, frame);
    row.push_back(value != nullptr ? value_text(tree.band_of(strip), *value) : "");
  }
  return row;
}

std::vector<std::pair<size_t, uint32_t>> used_reads(const Level& level) {
  std::vector<std::pair<size_t, uint32_t>> reads;
  for (const Arrow& arrow : level.arrows) {
    if (!arrow.write && !arrow.unused) {
      reads.emplace_back(arrow.at.cell, arrow.thread);
    }
  }
  std::ranges::sort(reads);
  return reads;
}

constexpr auto eight = "1,5,3,4,9,3,5,3";

TEST(StepTree, IsTheFamiliarTree) {
  const TimelinePtr timeline =
      timeline_of({.kernel = "sequential-shared", .block = 8, .values = eight});
  const Tree tree = build_tree(*timeline, 0);
  ASSERT_EQ(tree.strips.size(), 6);
  EXPECT_THAT(texts(tree, 0), ElementsAre("1", "5", "3", "4", "9", "3", "5", "3"));
  EXPECT_THAT(texts(tree, 2), ElementsAre("10", "8", "8", "7", "9", "3", "5", "3"));
  EXPECT_THAT(texts(tree, 3), ElementsAre("18", "15", "8", "7", "9", "3", "5", "3"));
  EXPECT_THAT(texts(tree, 5), ElementsAre("33"));
  using Read = std::pair<size_t, uint32_t>;
  EXPECT_THAT(used_reads(tree.levels[2]),
              ElementsAre(Read{0, 0}, Read{1, 1}, Read{2, 0}, Read{3, 1}));
  EXPECT_EQ(cell_caption(*timeline, tree, {3, 1}, *tree.value({3, 1}, timeline->frames.size())),
            "s[1] = 15 (bank 1) comes from 4 inputs: 1, 3, 5, 7.");

  const size_t frame = tree.levels[2].first_frame;
  EXPECT_EQ(texts(tree, 3, frame - 1)[0], "10");
  EXPECT_FALSE(tree.reached(3, frame - 1));
  EXPECT_TRUE(tree.reached(3, frame));
  EXPECT_THAT(active_lanes(*timeline, frame), ElementsAre(0b11));
  EXPECT_THAT(source_line(timeline->trace, timeline->frames[frame].line), HasSubstr("s[t + d]"));
}

TEST(StepTree, ShowsTheConflictsThatTheHardwareCounts) {
  const TimelinePtr timeline = timeline_of({.kernel = "strided-shared", .block = 256, .n = 256});
  const Tree tree = build_tree(*timeline, 0);
  EXPECT_THAT(tree_caption(tree), HasSubstr("150 shared wavefronts, 105 bank conflicts"));
  EXPECT_FALSE(std::ranges::any_of(tree.levels[0].arrows, &Arrow::conflict));
  EXPECT_TRUE(std::ranges::all_of(tree.levels[1].arrows, &Arrow::conflict));
  const auto banks = bank_loads(*timeline, tree.levels[3].first_frame);
  EXPECT_EQ(std::ranges::max(banks.value()), 8);
  EXPECT_EQ(std::ranges::count(*banks, 8), 4);
}

TEST(StepTree, MarksCellsThatAreFetchedForNothing) {
  const auto wasted_by_second_level = [](const char* kernel) {
    const Tree tree = build_tree(*timeline_of({.kernel = kernel, .block = 32, .n = 32}), 0);
    std::set<size_t> cells;
    for (const Level::Waste& waste : tree.levels[1].wasted) {
      if (tree.strips[waste.at.strip].level == 0) {
        cells.insert(waste.at.cell);
      }
    }
    return cells;
  };
  const std::set<size_t> odd = wasted_by_second_level("divergent-global");
  EXPECT_EQ(odd.size(), 16);
  EXPECT_TRUE(std::ranges::all_of(odd, [](size_t cell) { return cell % 2 == 1; }));
  EXPECT_THAT(wasted_by_second_level("sequential-global"), testing::IsEmpty());
}

TEST(StepTree, ALaterLaunchStartsFromWhatTheEarlierOneLeft) {
  const TimelinePtr timeline =
      timeline_of({.kernel = "divergent-global", .block = 4, .values = eight});
  ASSERT_EQ(timeline->scenes.size(), 3);
  EXPECT_EQ(scene_name(*timeline, 2), "Launch 2 of 2, block 0");
  const Tree tree = build_tree(*timeline, 2);
  EXPECT_THAT(texts(tree, 0, timeline->scenes[2].frames.front()), ElementsAre("13", "20"));
}

TEST(StepTree, ShufflesCarryWholeValuesOfAnyWidth) {
  const auto before_last_shuffle = [](Op op, Type type, const char* values) {
    const Tree tree = build_tree(
        *timeline_of(
            {.kernel = "shuffle-unrolled", .op = op, .type = type, .block = 32, .values = values}),
        0);
    EXPECT_THAT(used_reads(tree.levels[5]), ElementsAre(std::pair{0, 0}, std::pair{1, 0}));
    const Texts row = texts(tree, 5);
    return row[0] + "|" + row[1];
  };
  EXPECT_EQ(before_last_shuffle(Op::sum, Type::i32, eight), "13|20");
  EXPECT_EQ(before_last_shuffle(Op::sum, Type::f64, "0.5,1,2.25,-4"), "1.5|-1.75");
  EXPECT_EQ(before_last_shuffle(Op::argmax, Type::i64, "1,5000000000,-3,-4"),
            "5000000000 @1|-3 @2");
}

TEST(StepTree, OnlyTheLowLanesOfAShuffleCount) {
  const Tree tree = build_tree(*timeline_of({.kernel = "shuffle", .block = 32, .n = 128}), 0);
  for (size_t level = 1; level <= 5; ++level) {
    const auto reads = used_reads(tree.levels[level]);
    EXPECT_EQ(reads.size(), 64 >> level);
    EXPECT_EQ(reads.back().second, (32 >> level) - 1);
  }
}

TEST(StepTree, EveryLessonKernelEndsInItsResultWithinThePicture) {
  for (const KernelInfo& kernel : catalogue()) {
    if (kernel.provider != Provider::lesson || kernel.config.finish == Finish::grid_sync ||
        kernel.family == Family::histogram) {
      continue;
    }
    SCOPED_TRACE(kernel.id);
    const TimelinePtr timeline = timeline_of(fitted_to(kernel, {.n = 203, .values = "1,2,3"}));
    const Tree tree = build_tree(*timeline, timeline->scenes.size() - 1);
    if (kernel.family == Family::shapes) {
      EXPECT_TRUE(timeline->trace.correct);
    } else {
      EXPECT_EQ(texts(tree, tree.strips.size() - 1)[0], "405");
    }
    const TreeLayout layout = lay_out_tree(tree, {800, 400});
    EXPECT_NEAR(layout.size.width(), 800, 0.1);
    for (size_t strip = 0; strip < tree.strips.size(); ++strip) {
      const CellRef last{strip, tree.band_of(strip).cells() - 1};
      EXPECT_EQ(layout.cell_at(tree, layout.cell_box(tree, last).center()), last);
      EXPECT_GT(layout.strips[strip].top(), strip > 0 ? layout.strips[strip - 1].bottom() : -1);
    }
  }
}

TEST(StepTree, ColumnsWidenForLongValuesOnlyWhenRoomIsShort) {
  const Tree tree =
      build_tree(*timeline_of({.kernel = "sequential-shared", .n = 64, .values = "2"}), 0);
  const TreeLayout tight = lay_out_tree(tree, {700, 400});
  EXPECT_GE(tight.font, 10);
  EXPECT_GE(tight.edges[1], 3 * digit_width * tight.font);  // holds 128
  EXPECT_LT(tight.edges[64] - tight.edges[63], 700.0 / 64);
  const TreeLayout roomy = lay_out_tree(tree, {3200, 800});
  EXPECT_NEAR(roomy.edges[1], 50, 0.01);
}

TEST(StepTree, APreparingLaunchLightsNoLineOfTheKernel) {
  const TimelinePtr timeline = timeline_of({.kernel = "atomic-block", .n = 256});
  EXPECT_EQ(timeline->frames[timeline->scenes[0].last_move].line, 0);
  EXPECT_EQ(timeline->main_scene().launch, 1);
}

TEST(StepTree, LevelsAreNamedAfterTheirLoop) {
  const auto names = [](const char* kernel, uint64_t block, uint64_t n) {
    const Tree tree = build_tree(*timeline_of({.kernel = kernel, .block = block, .n = n}), 0);
    return join(tree.levels, "|", [](const Level& level) { return level.name; });
  };
  EXPECT_EQ(names("divergent-shared", 8, 8), "d = 1|d = 2|d = 4");
  EXPECT_EQ(names("sequential-global", 8, 8), "d = 4|d = 2|d = 1");
  EXPECT_THAT(names("unroll-all", 256, 512), testing::StartsWith("d = 128|d = 64|stride 32|"));
  EXPECT_THAT(names("shuffle", 64, 256),
              testing::StartsWith("d = 16|d = 8|d = 4|d = 2|d = 1|d = 16"));
  EXPECT_EQ(names("vector-tree", 64, 256), "count = 64|count = 8");
}

TEST(StepLoops, AreThoseThatEveryThreadRunsAlike) {
  const auto values = [](const std::string& source) {
    const std::vector<Loop> loops = uniform_loops(source, 16);
    return loops.empty() ? std::vector<int64_t>() : loops.front().values;
  };
  EXPECT_THAT(values("for (int s = blockDim.x >> 1; s; s >>= 1) f();"), ElementsAre(8, 4, 2, 1));
  EXPECT_THAT(values("#define N 3\nfor (int i=0; i<N; i++) {}"), ElementsAre(0, 1, 2));
  EXPECT_THAT(values("for (k = 9u; k >= (1 + 2); k = k / 3) {}"), ElementsAre(9, 3));
  for (const char* unknown :
       {"for (int i = threadIdx.x; i < 64; i += 16) {}", "for (int i = 0; i < n; ++i) {}",
        "for (int i = 1; i > 0; i *= 1) {}", "for (int i = 1; i < 9; i /= 0) {}",
        "int a = a + a; for (int i = 0; i < a; ++i) {}", "// for (int i = 0; i < 2; ++i) {}"}) {
    EXPECT_THAT(values(unknown), ElementsAre()) << unknown;
  }
}

TEST(StepTimeline, ARaceIsItsTwoAccessesAndTheFrameToOpenOn) {
  const TimelinePtr timeline = timeline_of(
      {.file = {WARPFOLD_SOURCE_DIR "/docs/lab/exercise_1.cu"}, .block = 256, .n = 256});
  const Race& race = timeline->races.at(0);
  EXPECT_EQ(access_caption(*timeline, race, race.earlier), "thread 16 writes s[16]");
  EXPECT_EQ(access_caption(*timeline, race, race.later), "thread 0 reads s[16]");
  EXPECT_EQ(timeline->key_frame(), race.later.frame);
  const Tree tree = build_tree(*timeline, 0);
  EXPECT_EQ(tree.levels.at(*tree.level_at(race.later.frame)).name, "d = 16");
}

TEST(StepTimeline, TheKeyFrameShowsTheKernelsIdea) {
  for (const auto& [kernel, idea] : {std::pair{"strided-shared", "s[a + d]"},
                                     {"sequential-shared", "s[t + d]"},
                                     {"first-add", "Op::load"},
                                     {"shuffle", "__shfl_down_sync"}}) {
    const TimelinePtr timeline = timeline_of({.kernel = kernel, .n = 128});
    EXPECT_THAT(source_line(timeline->trace, timeline->frames[timeline->key_frame()].line),
                HasSubstr(idea));
  }
}

TEST(StepTimeline, TwoKernelsWaitForEachOtherAtBarriers) {
  const std::array timelines = {timeline_of({.kernel = "sequential-shared", .n = 64}),
                                timeline_of({.kernel = "strided-shared", .n = 64})};
  const Playback playback(timelines);
  size_t moment = 0;
  for (int barrier = 0; barrier < 7; ++barrier) {
    moment = playback.step(moment, Stride::barrier, 1);
    EXPECT_TRUE(timelines[0]->frames[playback.frame(moment, 0)].barrier);
    EXPECT_TRUE(timelines[1]->frames[playback.frame(moment, 1)].barrier);
  }
  EXPECT_EQ(playback.step(moment, Stride::barrier, 1), playback.size() - 1);
  for (size_t side = 0; side < 2; ++side) {
    for (size_t frame = 0; frame < timelines[side]->frames.size(); ++frame) {
      EXPECT_EQ(playback.frame(playback.moment_of(side, frame), side), frame);
    }
  }
}

TEST(StepTimeline, TwoKernelsShowTheirReadsTogether) {
  const std::array timelines = {timeline_of({.kernel = "sequential-shared", .n = 64}),
                                timeline_of({.kernel = "strided-shared", .n = 64})};
  const Playback playback(timelines);
  const size_t moment = playback.step(playback.step(0, Stride::barrier, 1), Stride::access, 1);
  EXPECT_TRUE(timelines[0]->frames[playback.frame(moment, 0)].moves_data);
  EXPECT_TRUE(timelines[1]->frames[playback.frame(moment, 1)].moves_data);
}

TEST(StepCaptions, DoNotCallARoundedSumRight) {
  const TimelinePtr timeline = timeline_of(
      {.kernel = "divergent-shared", .type = Type::f32, .block = 4, .values = "1e8,1,-1e8,1"});
  EXPECT_THAT(verdict(timeline->trace),
              HasSubstr("Result 0 after rounding; the exact result is 2."));
}

TEST(StepCaptions, JoinNeighboursIntoRanges) {
  EXPECT_EQ(ranges_text({0, 1, 2, 3, 8, 12, 13}), "0–3, 8, 12–13");
  std::vector<uint32_t> evens(500);
  std::ranges::generate(evens, [next = 0U]() mutable { return next += 2; });
  EXPECT_THAT(ranges_text(evens), testing::EndsWith(", … 1000"));
}

}  // namespace
}  // namespace wf::stepping
