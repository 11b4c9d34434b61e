// `warpfold run` on a machine that it does not have to itself.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/import/open.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;

TEST(SharedMachine, AKilledRunLeavesItsFinishedPoints) {
  for (const std::string name : {"run.json", "run.csv"}) {
    const Folder folder;
    folder.run(fmt::format(
        "warpfold run --kernel cpu-sequential --sizes 1000000..1050000:+1 -o {0} & "
        "for i in $(seq 600); do [ -s {0} ] && break; sleep 0.1; done; kill -9 $!; wait",
        name));
    const wf::Run left = open_run(folder / name);
    ASSERT_FALSE(left.points.empty());
    EXPECT_EQ(left.points[0].point.n, 1000000);
    EXPECT_TRUE(left.points[0].call_time);
    EXPECT_TRUE(name == "run.csv" || !left.complete);
  }
}

TEST(SharedMachine, APointThatWaitedForTheCpuIsMarked) {
  if (access("/proc/self/schedstat", R_OK) != 0) {
    GTEST_SKIP() << "this kernel keeps no scheduler statistics";
  }
  const Folder folder;
  // A call of several time slices, on the core of a busy loop.
  const auto printed = folder.run(
      "cpu=$(sed -n 's/^Cpus_allowed_list:[^0-9]*\\([0-9]*\\).*/\\1/p' /proc/self/status); "
      "taskset -c $cpu timeout 120 sh -c 'while :; do :; done' & "
      "taskset -c $cpu warpfold run --kernel cpu-sequential --sizes 2^24 -o run.json; kill $!");
  EXPECT_THAT(printed.out, HasSubstr("contended: other work had the CPU"));
  EXPECT_TRUE(open_run(folder / "run.json").points.at(0).call_time->contended());
}

TEST(SharedMachine, SeveralProcessesMakeOnePoint) {
  const Folder folder;
  const std::string run = "warpfold run --kernel cpu-sequential --sizes 8,9 -o run.json";
  ASSERT_EQ(folder.run(run + " --processes 3").status, 0);
  const wf::Run saved = open_run(folder / "run.json");
  ASSERT_EQ(saved.points.size(), 2);
  EXPECT_EQ(saved.points[1].call_time->by_process().size(), 3);
  EXPECT_EQ(folder.run(run + " --processes 0").status, 2);
}

}  // namespace
}  // namespace wf::test
