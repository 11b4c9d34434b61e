#include <set>

#include <gmock/gmock.h>

#include "engine/compiler/launch_plan.hpp"
#include "engine/core/axes.hpp"
#include "engine/session/plan.hpp"
#include "engine/system/resources.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> described(std::string_view options) {
  std::vector<std::string> lines;
  for (const Case& point : expand(std::vector{sweep_of(options)})) {
    lines.push_back(point.kernel + ' ' + memory_axis().text(point) + ' ' + size_axis().text(point) +
                    ' ' + axis_named("block").text(point));
  }
  return lines;
}

TEST(Sweep, KeepsAnInputsCasesTogetherAndSizesRising) {
  EXPECT_THAT(
      described("kernel=cub,cpu-sequential,shuffle sizes=2,1,2 memory=host,mapped block=32,64"),
      ElementsAre("cub mapped 1 ", "shuffle mapped 1 32", "shuffle mapped 1 64",
                  "cpu-sequential host 1 ", "cub mapped 2 ", "shuffle mapped 2 32",
                  "shuffle mapped 2 64", "cpu-sequential host 2 "));
}

TEST(Sweep, GivesAKernelTheOnlyMemoryItReads) {
  EXPECT_THAT(described("kernel=cpu-parallel,streamed sizes=1"),
              ElementsAre("cpu-parallel host 1 ", "streamed pageable 1 "));
}

TEST(Sweep, DefaultsSuitTheOperation) {
  for (const Op op : built_in_ops()) {
    const auto cases = expand(std::vector{Sweep{.ops = {op}}});
    EXPECT_EQ(cases.front().n, 1 << 10);
    EXPECT_EQ(cases.back().n, 1 << 28);
    for (const Case& point : cases) {
      EXPECT_EQ(why_unsupported(kernel_named(point.kernel), point), "");
    }
  }
}

TEST(Sweep, OwnValuesSetTheLength) {
  EXPECT_EQ(cases_of("kernel=cub values=1,2,3").at(0).n, 3);
  EXPECT_EQ(cases_of("kernel=cub values=1,2,3 sizes=10").at(0).n, 10);
  EXPECT_EQ(cases_of("kernel=cub values= sizes=10").at(0).n, 0);
}

TEST(Sweep, RefusesTooManyPoints) {
  EXPECT_THAT(error_of([] { cases_of("sizes=1..99999:+1 seed=1..99999:+1 offset=1..99999:+1"); }),
              HasSubstr("more than the 100000 points"));
}

TEST(Sweep, BadOptionsAreNamedWithWhatIsAccepted) {
  EXPECT_THAT(error_of([] { sweep_of("type=f8"); }),
              testing::StartsWith("--type: unknown type 'f8'; choose from i8, u8, i16"));
  EXPECT_THAT(error_of([] { sweep_of("kernel=cub,"); }),
              HasSubstr("unknown kernel ''; choose from cpu-sequential"));
  EXPECT_THAT(error_of([] { sweep_of("block=2048"); }),
              HasSubstr("--block: 2048 is out of range; choose from 1 to 1024"));
  EXPECT_THAT(error_of([] { sweep_of("pattern=file"); }), HasSubstr("unknown pattern"));
}

TEST(Catalogue, IsWhole) {
  std::set<std::string> paths;
  int steps = 0;
  for (const KernelInfo& kernel : catalogue()) {
    EXPECT_TRUE(paths.insert(kernel.source_path()).second) << kernel.id;
    EXPECT_TRUE(find_resource(kernel.source_path())) << kernel.id;
    EXPECT_TRUE(kernel.builds_on.empty() || find_kernel(kernel.builds_on) < &kernel) << kernel.id;
    EXPECT_EQ(kernel.step, kernel.family == Family::ladder ? ++steps : 0);
  }
  EXPECT_EQ(steps, 18);
  for (const Resource& file : resources_under("kernels/ladder/")) {
    EXPECT_TRUE(file.path.ends_with(".cuh") || paths.contains(std::string(file.path))) << file.path;
  }
}

TEST(Catalogue, SaysWhyNot) {
  const auto why = [](std::string_view options) {
    const Case point = expand(std::vector{sweep_of(options)}).at(0);
    return why_unsupported(kernel_named(point.kernel), point);
  };
  EXPECT_THAT(why("kernel=shuffle block=96"), HasSubstr("block size 96"));
  EXPECT_THAT(why("kernel=atomic-each op=product"), HasSubstr("no such atomic"));
  EXPECT_THAT(why("kernel=in-place type=u8"), HasSubstr("must fit"));
  EXPECT_THAT(why("kernel=cub op=histogram type=f32"), HasSubstr("u8 only"));
  EXPECT_THAT(why("kernel=cub memory=host"), HasSubstr("cannot read host memory"));
  EXPECT_THAT(why("kernel=scattered chunk=48"), HasSubstr("chunk size 48"));

  EngineInfo engine;
  engine.gpus.resize(1);
  engine.platform.cub = "3.1.4";
  EXPECT_THAT(why_unavailable(kernel_named("cub-atomic"), engine), HasSubstr("needs CUB 3.2"));
  engine.platform.cub = "3.10.0";
  EXPECT_EQ(why_unavailable(kernel_named("cub-atomic"), engine), "");
}

TEST(Catalogue, KernelsLeftOutOfTheBuildSayHowToGetThem) {
  EngineInfo engine{.platform = {.cub = "3.2"}, .gpus = {{}}, .libraries_left_out = true};
  for (const char* id : {"cub", "cub-atomic", "thrust", "tuned", "exact", "streamed"}) {
    EXPECT_THAT(why_unavailable(kernel_named(id), engine),
                HasSubstr("run scripts/start again on the machine with the GPU"));
  }
  EXPECT_EQ(why_unavailable(kernel_named("shuffle"), engine), "");
  EXPECT_EQ(why_unavailable(kernel_named("cpu-parallel"), engine), "");
}

TEST(Check, CoversEveryKernelOperationAndTypeButStartsNoPython) {
  std::set<std::tuple<std::string, Op, Type>> covered;
  std::set<Memory> memories;
  for (const Case& point : expand(check_sweeps(false), Unsupported::leave_out)) {
    covered.emplace(point.kernel, point.op, point.type);
    memories.insert(point.memory);
  }
  EXPECT_EQ(memories.size(), every<Memory>().size());
  for (const KernelInfo& kernel : catalogue()) {
    for (const Op op : built_in_ops()) {
      for (const Type type : every<Type>()) {
        EXPECT_EQ(covered.contains({std::string(kernel.id), op, type}),
                  supports(kernel, op, type) && kernel.provider != Provider::python);
      }
    }
  }
}

std::vector<uint64_t> grids_of(std::string_view options) {
  const Case point = cases_of(options).at(0);
  std::vector<uint64_t> grids;
  for (const Launch& launch : plan_launches(kernel_named(point.kernel), point, 100).launches) {
    grids.push_back(launch.grid);
  }
  return grids;
}

TEST(LaunchPlan, RelaunchesUntilOneValueIsLeft) {
  EXPECT_THAT(grids_of("kernel=sequential-shared sizes=65537"), ElementsAre(257, 2, 1));
  EXPECT_THAT(grids_of("kernel=first-add sizes=65537"), ElementsAre(129, 1));
  EXPECT_THAT(grids_of("kernel=sequential-shared sizes=0"), ElementsAre(1));
  EXPECT_THAT(grids_of("kernel=shuffle sizes=2^40"), ElementsAre(100, 1));
  EXPECT_THAT(grids_of("kernel=last-block sizes=2^40"), ElementsAre(100));
}

}  // namespace
}  // namespace wf::test
