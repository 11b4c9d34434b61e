#include <filesystem>

#include <gmock/gmock.h>

#include "engine/session/launch_options.hpp"
#include "engine/session/open_runs.hpp"
#include "engine/session/plan.hpp"
#include "engine/text/errors.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/scratch.hpp"

namespace wf {
namespace {

using testing::ElementsAre;

Case sum_case(const std::string& kernel, uint64_t n) {
  Case point;
  point.kernel = kernel;
  point.n = n;
  return point;
}

RunPtr run_at_sizes(const std::vector<uint64_t>& sizes) {
  Run run{.date = "2020-06-15T12:00:00Z"};
  for (const uint64_t n : sizes) {
    run.points.push_back({.point = sum_case("cub", n)});
  }
  return std::make_shared<const Run>(run);
}

/// Writes down what a window would be told.
class WatchedSelection : public SelectionState {
 public:
  std::string events() { return std::exchange(events_, {}); }

 protected:
  void run_replaced() override { events_ += "replaced "; }
  void run_changed() override { events_ += "changed "; }
  void overlay_changed() override { events_ += "overlay "; }
  void selected() override { events_ += "selected "; }

 private:
  std::string events_;
};

TEST(SelectionState, KeepsThePointOnlyInARunThatHasIt) {
  WatchedSelection selection;
  selection.show_run(run_at_sizes({1, 2}));
  selection.select_point(sum_case("cub", 2));
  selection.select_point(sum_case("cub", 2));
  EXPECT_EQ(selection.events(), "replaced changed selected ");
  EXPECT_EQ(selection.measurement(), &selection.run()->points[1]);

  selection.show_run(run_at_sizes({2}));
  EXPECT_EQ(selection.events(), "replaced changed ");
  selection.show_run(run_at_sizes({3}));
  EXPECT_EQ(selection.events(), "replaced changed selected ");
  EXPECT_FALSE(selection.point());
  EXPECT_EQ(selection.kernel(), "cub");
}

TEST(SelectionState, AnotherKernelDropsThePointAndOneRunIsNoOverlay) {
  WatchedSelection selection;
  selection.select_point(sum_case("cub", 2));
  selection.select_kernel("cub");
  EXPECT_TRUE(selection.point());
  selection.select_kernel("tuned");
  EXPECT_FALSE(selection.point());
  selection.set_overlay({{run_at_sizes({1})}, {"a"}});
  EXPECT_EQ(selection.events(), "selected selected ");
  EXPECT_THAT(selection.overlay().runs, ElementsAre(selection.run()));
}

class OpenRunsTest : public testing::Test {
 protected:
  void open(const std::vector<std::string>& paths, Arrival arrival = Arrival::opened) {
    std::vector<OpenRun> arrivals;
    arrivals.reserve(paths.size());
    for (const std::string& path : paths) {
      arrivals.push_back({run_at_sizes({1}), path});
    }
    runs.admit(arrivals, arrival);
  }

  /// From the top: * marks the current one, and + the others that are ticked.
  std::string list() const {
    std::string text;
    for (int row = 0; row < runs.size(); ++row) {
      text += runs.at(row).name();
      text += row == runs.current_row() ? "* " : runs.at(row).ticked ? "+ " : " ";
    }
    return text;
  }

  test::Folder scratch;
  WatchedSelection selection;
  OpenRuns runs{selection, scratch / "unsaved"};
};

TEST_F(OpenRunsTest, RunsThatArriveTogetherAreOverlaidAndTheLastTickStays) {
  open({"a"});
  open({"x/b", "x/c"});
  EXPECT_EQ(list(), "c* b+ a ");
  EXPECT_THAT(selection.overlay().names, ElementsAre("b", "c"));
  runs.show(1);
  EXPECT_EQ(list(), "c+ b* a ");
  EXPECT_TRUE(runs.tick(1, false));
  EXPECT_FALSE(runs.tick(0, false));
  EXPECT_EQ(list(), "c* b a ");
  runs.tick_all(true);
  EXPECT_EQ(selection.overlay().runs.size(), 3);
  runs.tick_all(false);
  EXPECT_EQ(list(), "c* b a ");
}

TEST_F(OpenRunsTest, BrowsingReplacesOnlyWhatWasBrowsedToAndNotTicked) {
  open({"a"});
  open({"b"}, Arrival::browsed);
  open({"c"}, Arrival::beside);
  EXPECT_EQ(list(), "c b* a ");
  open({"d"}, Arrival::browsed);
  EXPECT_EQ(list(), "d* a ");
  runs.tick(1, true);
  open({"e"}, Arrival::browsed);
  EXPECT_EQ(list(), "e* d a ");
}

TEST_F(OpenRunsTest, AFileIsListedTwiceOnlyIfItHasChanged) {
  open({"a"});
  open({"a"});
  EXPECT_EQ(list(), "a* ");
  runs.admit({{run_at_sizes({1, 2}), "a"}}, Arrival::opened);
  EXPECT_EQ(list(), "a* a ");
}

TEST_F(OpenRunsTest, DiscardingShowsANeighbourAndAtLastNothing) {
  open({"a"});
  open({"b"});
  runs.discard(0);
  EXPECT_EQ(list(), "a* ");
  runs.discard(0);
  EXPECT_EQ(runs.current_row(), -1);
  EXPECT_TRUE(selection.run()->points.empty());
}

TEST_F(OpenRunsTest, ALiveRunComesOnScreenOnceAndIsUnsavedUntilAllOfItIsWritten) {
  open({"a"});
  runs.update_live(run_at_sizes({1}));
  EXPECT_THAT(list(), testing::StartsWith("Custom sweep, 06-1"));
  const OpenRun early = runs.at(0);
  selection.events();
  runs.update_live(run_at_sizes({1, 2}));
  EXPECT_EQ(selection.events(), "changed ");
  runs.show(1);
  runs.update_live(run_at_sizes({1, 2, 3}));
  runs.discard(0);
  EXPECT_EQ(runs.current_row(), 1);
  EXPECT_FALSE(runs.mark_saved(runs.at(0), "b"));

  runs.end_live();
  EXPECT_FALSE(runs.mark_saved(early, "b"));
  EXPECT_EQ(runs.path_of(*runs.run(0)), "");
  EXPECT_TRUE(runs.mark_saved(runs.at(0), "b"));
  EXPECT_EQ(list(), "b a* ");
  EXPECT_TRUE(runs.unsaved().empty());
}

TEST_F(OpenRunsTest, MeasuringAgainMakesACopyAndAnAttemptJoinsAnUnsavedRun) {
  open({"a"});
  runs.amend_next(0);
  runs.update_live(run_at_sizes({1}));
  runs.end_live();
  EXPECT_EQ(list(), "a (again)* a ");
  runs.extend_next(0, "mine.cu");
  runs.update_live(run_at_sizes({2}));
  EXPECT_EQ(list(), "a (again)* a ");
  EXPECT_EQ(selection.run()->points.size(), 2);
}

TEST_F(OpenRunsTest, ARecoveryFileIsAbandonedOnlyOnceItsOwnerHasGone) {
  const std::string folder = scratch / "unsaved";
  EXPECT_TRUE(RecoveryFile::abandoned(folder).empty());
  auto file = RecoveryFile::create(folder);
  file->write(read_runs("recorded:h100/ladder").at(0).run);
  EXPECT_TRUE(RecoveryFile::abandoned(folder).empty());
  file.reset();
  file = RecoveryFile::abandoned(folder).at(0);
  runs.restore({{file->read(), {}, file}}, true);
  EXPECT_EQ(selection.run()->preset, "ladder");
  runs.discard(0);
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

TEST(LaunchOptions, AreSpelledAsTheyAreParsedAndGuessesNotAtAll) {
  EXPECT_TRUE(launch_words({}).empty());
  const std::vector<std::string> words = {
      "--entry=f<1>", "--items-per-thread=2", "--grid=3",  "--output=atomic", "--shared-bytes=0",
      "--pad",        "--block-x=8",          "--arg=k=2", "-DN=4",           "-Iinclude",
      "--arch=86"};
  ASSERT_EQ(launch_options().size(), words.size());
  UserKernel kernel;
  for (size_t i = 0; i < words.size(); ++i) {
    launch_options()[i].parse(
        kernel, words[i].substr(words[i].starts_with("--") ? words[i].find('=') + 1 : 2));
  }
  EXPECT_EQ(launch_words(kernel), words);
}

TEST(Plan, AUserKernelJoinsJobAndRunAndACheckLeavesOutWhatCannotRun) {
  Plan plan{.sweeps = {test::sweep_of("kernel=histogram-shared op=sum sizes=8")}, .device = 1};
  EXPECT_EQ(job_for(plan).cases.size(), 1);
  plan.task = Task::check;
  EXPECT_THROW(job_for(plan), InputError);
  plan.user = UserKernel{.id = "mine.cu"};
  const Job job = job_for(plan);
  ASSERT_EQ(job.cases.size(), 1);
  EXPECT_EQ(job.cases[0].kernel, "mine.cu");
  EXPECT_EQ(job.device, 1);
  EXPECT_EQ(begin_run({}, plan).user_kernels, job.user_kernels);
}

TEST(LaunchWords, AValueMayBeQuotedAsInAShell) {
  UserKernel kernel;
  read_launch_words(kernel, "--arg 'view=const float*'  --arg=keys[i]=0 -DN=4");
  EXPECT_EQ(kernel.arguments, (std::vector<std::string>{"view=const float*", "keys[i]=0"}));
  EXPECT_EQ(kernel.defines, std::vector<std::string>{"N=4"});
}

}  // namespace
}  // namespace wf
