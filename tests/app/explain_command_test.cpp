#include <gmock/gmock.h>

#include "engine/analysis/explain.hpp"
#include "engine/analysis/remedies.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/import/open.hpp"
#include "tests/support/counters.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class ExplainCommand : public testing::Test {
 protected:
  ExplainCommand() { save_run(counted_ladder(), folder / "r.json"); }
  Folder::Printed explained(const std::string& options) const {
    return folder.run("warpfold explain r.json " + options);
  }

  Folder folder;
};

TEST_F(ExplainCommand, GivesEachKernelsLimitAtItsLargestSize) {
  const auto printed = explained("");
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.out,
              HasSubstr("divergent-shared is limited by instructions: instruction issue is at 73% "
                        "of its peak, while DRAM is at 20%.\n"
                        "On average, 24.5 of a warp's 32 lanes are active.\n"
                        "The lesson strided-shared deals with instructions.\n"));
  EXPECT_THAT(printed.out, HasSubstr("Bank conflicts cause 50% of its shared-memory wavefronts.\n"
                                     "The lesson sequential-shared deals with shared memory.\n"));
  EXPECT_THAT(printed.out, testing::EndsWith("memory bandwidth: DRAM is at 90% of its peak.\n"));
  EXPECT_THAT(printed.out, Not(HasSubstr("launch")));
}

TEST_F(ExplainCommand, SaysWhatChangedBetweenTwoKernelsWithBars) {
  const std::string text = explained("--kernel strided-shared,sequential-shared").out;
  EXPECT_THAT(text, HasSubstr("sequential-shared is limited by barriers: warps spend 40% of their "
                              "time waiting for __syncthreads(), and the highest load is 30%, "
                              "on shared memory.\n"
                              "It is 1.50× as fast as strided-shared, which is limited by shared "
                              "memory.\n"
                              "Bank conflicts fall from 28.0 million to 524288.\n"));
  EXPECT_THAT(text, testing::ContainsRegex("L1 +#{15}\\.{5} +76.0% +##\\.{18} +10.0%\n"));
  EXPECT_THAT(text, Not(HasSubstr("Instructions"))) << "they did not change";
}

TEST_F(ExplainCommand, TakesSizesAndFormats) {
  const auto rows = parse_csv(explained("--kernel shuffle --sizes 1Ki,2^26 --format csv").out);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].at("limited_by"), "launch");
  EXPECT_EQ(rows[0].at("lesson"), "last-block");
  EXPECT_THAT(rows[0].at("explanation"), HasSubstr("only 30% of the 5.00 µs"));
  EXPECT_EQ(rows[1].at("limited_by"), "memory-bandwidth");
}

TEST_F(ExplainCommand, NamesWhatIsMissing) {
  for (const auto& [options, cause] :
       {std::pair{"--kernel cub", "no counters of 'cub'; it has those of divergent-shared, "},
        {"--kernel shuffle,nothing", "no counters of 'nothing'"},
        {"--sizes 5", "no counters at 5; choose from 1Ki,64Mi"},
        {"r.json", "takes one run"}}) {
    const auto printed = explained(options);
    EXPECT_EQ(printed.status, 2) << options;
    EXPECT_THAT(printed.err, HasSubstr(cause));
  }
  const auto printed = folder.run(
      "warpfold run --kernel cpu-sequential --sizes 8 --counters -o c.json && "
      "warpfold explain c.json");
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, HasSubstr("on a GPU"));
}

TEST_F(ExplainCommand, TakesIdsWithCommasAndKeepsThemText) {
  save_run({.points = {counted_point("f<int, 4>", 8, 2e-6), counted_point("=g\x1b[1m", 8, 1e-6)}},
           folder / "r.json");
  EXPECT_THAT(explained("--kernel 'f<int, 4>'").out, HasSubstr("f<int, 4> is limited by"));
  const std::string text = explained("--kernel 'f<int, 4>,=g\x1b[1m'").out;
  EXPECT_THAT(text, HasSubstr("2.00× as fast as f<int, 4>, which is also limited by"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(explained("--format csv").out, Not(HasSubstr(",=g")));
}

TEST_F(ExplainCommand, CompareShowsCountersSideBySide) {
  const std::string command = "warpfold compare r.json --kernel strided-shared,shuffle --metric ";
  const auto rows = parse_csv(folder.run(command + "dram-load,l1-load --format csv").out);
  EXPECT_EQ(rows.at(1).at("old_l1_load_percent"), "76");
  EXPECT_EQ(rows.at(1).at("new_dram_load_percent"), "90");
  EXPECT_THAT(folder.run(command + "dram-load").out, testing::ContainsRegex("20.0% +90.0%"));
  EXPECT_EQ(folder.run(command + "speedup").status, 2);
}

TEST(Explain, NamesOnlyALessonThatTheKernelDoesNotBuildOn) {
  const auto lesson = [](const char* kernel, const Counters& changes) {
    const KernelInfo* found = lesson_for(counted_point(kernel, 1 << 20, 1e-5, changes));
    return found != nullptr ? found->id : "";
  };
  EXPECT_EQ(lesson("mine.cu", {}), "grid-stride");
  EXPECT_EQ(lesson("unroll-all", {}), "grid-stride");
  EXPECT_EQ(lesson("shuffle", {}), "");
  EXPECT_EQ(lesson("cub", {}), "");
  EXPECT_EQ(lesson("mine.cu", {{Metric::atomic_load, 90}}), "atomic-block");
  EXPECT_EQ(lesson("mine.cu", {{Metric::dram_load, 90}}), "");
  EXPECT_EQ(lesson("mine.cu", {{Metric::dram_load, 90}, {Metric::dram_bytes, 1e8}}),
            "sequential-shared");
  EXPECT_EQ(lesson("mine.cu", {{Metric::l2_load, 90}}), "sequential-global");
}

TEST(Explain, NamesNoLessonThatIsSlowerInTheRecordedRuns) {
  for (const std::string experiment :
       {"h100/ladder", "h100/rows", "h100/columns", "h100/segments", "h200/ladder", "h200/rows",
        "h200/columns", "h200/segments"}) {
    const wf::Run run = open_run("recorded:" + experiment);
    const PointList points = explainable_points(run);
    int compared = 0;
    for (const Measurement* m : points) {
      const KernelInfo* lesson = lesson_for(*m);
      const Measurement* better =
          lesson != nullptr ? with_baselines({m}, points_of_kernel(points, lesson->id))[0].baseline
                            : nullptr;
      if (better != nullptr && m->point.size() > 1 << 22) {
        EXPECT_GT(speedup(*better, *m).value().ratio, 0.97)
            << describe(m->point) << ": " << lesson->id;
        ++compared;
      }
    }
    EXPECT_GT(compared, 15) << experiment;
  }
}

TEST(Explain, SetsAPointAgainstTheSameInputAndIfPossibleBlock) {
  std::vector<Measurement> others(3, counted_point("first-add", 8, 1e-6));
  others[0].point.block = 64;
  others[1].point.block = others[2].point.block = 128;
  others[1].point.cache = Cache::hot;
  const auto baseline_of = [&](uint64_t n, uint64_t block) {
    Measurement m = counted_point("shuffle", n, 1e-6);
    m.point.block = block;
    return with_baselines({&m}, {others.data(), &others[1], &others[2]}).at(0).baseline;
  };
  EXPECT_EQ(baseline_of(8, 128), &others[2]);
  EXPECT_EQ(baseline_of(8, 0), others.data());
  EXPECT_EQ(baseline_of(9, 128), nullptr);
}

}  // namespace
}  // namespace wf::test
