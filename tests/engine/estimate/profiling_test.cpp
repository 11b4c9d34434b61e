#include <gmock/gmock.h>

#include "engine/core/nvtx_names.hpp"
#include "engine/import/open.hpp"
#include "engine/session/command_words.hpp"
#include "tests/support/cases.hpp"

namespace wf {
namespace {

TEST(Profiling, TheNcuCommandRunsExactlyThePoint) {
  for (const char* options :
       {"kernel=scattered op=argmin sizes=3001 block=64 offset=3 chunk=64 seed=7 cache=hot",
        "kernel=cub type=i32 values=-5,2 sizes=9 memory=pinned",
        "kernel=column-tile shape=3x5x7 axis=1", "kernel=row-warp sizes=1000 width=7",
        "kernel=segment-warp sizes=1000 segments=pareto:32"}) {
    const Case point = test::cases_of(options).at(0);
    const test::Folder folder;
    // This stands in for ncu: it runs what follows its own options.
    const auto printed =
        folder.run(R"(ncu() { while [ "$2" != run ]; do shift; done; "$@" -o r.json; }; )" +
                   ncu_command({.point = point}, {"warpfold"}));
    ASSERT_EQ(printed.status, 3) << printed.err;
    const wf::Run run = open_run(folder / "r.json");
    ASSERT_EQ(run.points.size(), 1);
    EXPECT_TRUE(run.points[0].point == point) << options;
  }
}

TEST(Profiling, ARangeNamesEverySettingThatIsNotADefault) {
  EXPECT_EQ(point_range(test::cases_of("kernel=shuffle sizes=2^24").at(0)),
            "kernel=shuffle op=sum type=f32 memory=device n=16Mi");
  EXPECT_EQ(point_range(test::cases_of("kernel=shuffle sizes=9 block=64 cache=hot").at(0)),
            "kernel=shuffle op=sum type=f32 memory=device n=9 block=64 cache=hot");
}

}  // namespace
}  // namespace wf
