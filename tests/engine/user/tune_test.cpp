// Racing and tuning users' kernels, with no GPU.
#include <gmock/gmock.h>

#include "engine/import/open.hpp"
#include "engine/user/parameters.hpp"
#include "tests/support/kernel_files.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string tunable() {
  return KernelFile{"tunable"}.source_options();
}

/// Right if STEP is 1.
std::string stepping_sum(const std::string& name) {
  return "__global__ void " + name + R"((const int* in, int* out, int n) {
    const int i = (blockIdx.x * blockDim.x + threadIdx.x) * STEP;
    if (i < n) atomicAdd(out, in[i]);
  }
  )";
}

TEST(Racing, SeveralFilesAndEntriesShareOneBaseline) {
  const Folder folder;
  ASSERT_EQ(folder.run("mkdir old new").status, 0);
  folder.write("old/k.cu", stepping_sum("first"));
  folder.write("new/k.cu", stepping_sum("first") + stepping_sum("second"));
  const auto kernels = [&](const std::string& options) {
    std::vector<std::string> ids;
    const auto printed = folder.run(
        "warpfold run -DSTEP=1 --block 32 --kernel cub --sizes 99 --format csv -o r.json " +
        options);
    for (const auto& row : parse_csv(printed.out)) {
      ids.push_back(row.at("kernel"));
    }
    EXPECT_EQ(open_run(folder / "r.json").user_kernels.size(), 2) << printed.err;
    return ids;
  };
  EXPECT_THAT(kernels("--source old/k.cu --source new/k.cu --entry first"),
              testing::UnorderedElementsAre("cub", "old/k.cu", "new/k.cu"));
  EXPECT_THAT(kernels("--source new/k.cu --entry first --entry second"),
              testing::UnorderedElementsAre("cub", "k.cu:first", "k.cu:second"));
  EXPECT_THAT(folder.run("warpfold run --source old/k.cu --source old/k.cu").err,
              HasSubstr("given twice"));
  EXPECT_THAT(folder.run("warpfold run --source a --source b --entry x --entry y --entry z").err,
              HasSubstr("once for all or once for each"));
}

TEST(Racing, OneKernelIsComparedWithAnother) {
  const Folder folder;
  const auto printed =
      folder.run("warpfold compare recorded:h100/overview --kernel cub,tuned --format csv");
  const auto rows = parse_csv(printed.out);
  ASSERT_FALSE(rows.empty()) << printed.err;
  for (const auto& row : rows) {
    EXPECT_EQ(row.at("kernel"), "tuned");
    EXPECT_NE(row.at("ratio"), "");
  }
  EXPECT_THAT(printed.err, HasSubstr("'cub' in the old run, 'tuned' in the new"));
  EXPECT_THAT(folder.run("warpfold compare recorded:h100/overview --kernel cub,mine").err,
              HasSubstr("no kernel 'mine'; choose from"));

  folder.write("a.csv", "name,n,time (ms)\nmine,1024,2\n");
  folder.write("b.csv", "name,n,time (ms)\nyours,1024,3\n");
  EXPECT_EQ(
      parse_csv(folder.run("warpfold compare a.csv b.csv --format csv").out).at(0).at("ratio"),
      "1.5");
  EXPECT_THAT(folder.run("warpfold compare a.csv b.csv --fail-slower 99").out,
              HasSubstr("no point in common"));
}

TEST(Launching, ItemsPerThreadAsATemplateArgumentKeepsTheGridStrideLoop) {
  const std::string out =
      Folder().run("warpfold trace --items-per-thread 4 --sizes 2^16 " + tunable()).out;
  EXPECT_THAT(out, HasSubstr("reduce<4>(in, out, n)"));
  EXPECT_THAT(out, HasSubstr("a grid-stride loop in as many blocks as can be resident"));
  EXPECT_THAT(out, HasSubstr("The simulated grid has 64 blocks"));
  EXPECT_THAT(out, HasSubstr("up to 256 here"));

  const std::string sized =
      Folder().run("warpfold trace --items-per-thread 4 --arg ITEMS=2 " + tunable()).out;
  EXPECT_THAT(sized, HasSubstr("--items-per-thread sets the size of its grid"));
  EXPECT_THAT(sized, Not(HasSubstr("The simulated grid")));
}

TEST(Launching, ABlockPastTheLaunchBoundsIsRefused) {
  const auto printed = Folder().run("warpfold check --block 1024 " + tunable());
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, HasSubstr("1024 threads exceeds the __launch_bounds__(512)"));
}

TEST(Tune, AParameterIsSetInTheWayThatTakesEffect) {
  const auto set = [](const std::string& source) {
    return user::with_parameter({.file_name = "k.cu", .source = source}, "N", "8");
  };
  const std::string body = "__global__ void k(int* x) { x[N] = 0; }";
  EXPECT_THAT(set(body).defines, ElementsAre("N=8"));
  EXPECT_THAT(set("#ifndef N\n#define N 4\n#endif\n" + body).defines, ElementsAre("N=8"));
  EXPECT_EQ(set("#define N (2 + 2)\n" + body).source, "#define N 8\n" + body);
  EXPECT_EQ(set("constexpr int N = 4;\n" + body).source, "constexpr int N = 8;\n" + body);
  EXPECT_THAT(set("template <int N = 4> " + body).arguments, ElementsAre("N=8"));
  EXPECT_THAT(set("__global__ void k(int* x, int N) {}").arguments, ElementsAre("N=8"));
  EXPECT_THAT(error_of([&] { set("// N\n__global__ void k() {}"); }), HasSubstr("has no macro"));
}

TEST(Tune, WithNoGpuTheRightVariantsAreRankedByTheEstimate) {
  const Folder folder;
  const auto printed = folder.run(
      "warpfold tune --param ITEMS=1,4 --block 64,1024 --grid 8 --format csv -o r.json " +
      tunable());
  EXPECT_EQ(printed.status, 0) << printed.err;
  const auto rows = parse_csv(printed.out);
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].at("variant"), "ITEMS=4, grid=8, block 64");
  EXPECT_LT(std::stod(rows[0].at("estimated_time_s")), std::stod(rows[1].at("estimated_time_s")));
  EXPECT_THAT(rows[3].at("note"), HasSubstr("__launch_bounds__"));
  EXPECT_EQ(rows[3].at("estimated_time_s"), "");
  EXPECT_THAT(printed.err, HasSubstr("not measured: ITEMS=4"));
  EXPECT_THAT(folder.names(), Not(testing::Contains("r.json")));
}

TEST(Tune, AWrongVariantCannotWinAndAnIdleParameterIsNamed) {
  const Folder folder;
  folder.write("k.cu", "#define STEP 1\n#ifdef IDLE\n#endif\n" + stepping_sum("k"));
  const std::string tune = "warpfold tune --source k.cu --block 32 --format csv ";
  const auto printed = folder.run(tune + "--param STEP=2,1 --param IDLE=0,1");
  const auto rows = parse_csv(printed.out);
  ASSERT_EQ(rows.size(), 4) << printed.err;
  EXPECT_THAT(rows[0].at("variant"), HasSubstr("STEP=1"));
  EXPECT_EQ(rows[2].at("status"), "wrong");
  EXPECT_THAT(printed.err, HasSubstr("IDLE changes neither"));
  EXPECT_THAT(printed.err, Not(HasSubstr("STEP changes neither")));
  EXPECT_EQ(folder.run(tune + "--param STEP=2,3").status, 1);
}

TEST(Tune, BadSettingsAreRefused) {
  for (const auto& [options, message] :
       {std::pair{"", "2 to 256 variants"},
        {"--param ITEMS=1..999:+1", "2 to 256 variants"},
        {"--param ITEMS", "such as ITEMS=1,2,4"},
        {"--param ITEMS=1,,2", "such as ITEMS=1,2,4"},
        {"--param ITEMS=1,2 --param ITEMS=3", "given twice"},
        {"--param ITMES=1,2", "no macro, constant or parameter 'ITMES'"},
        {"--param ITEMS=1,2 --type f32,f64", "one value for --type"},
        {"--param ITEMS=x,y", "no variant can be launched"}}) {
    const auto printed = Folder().run("warpfold tune " + tunable() + ' ' + options);
    EXPECT_EQ(printed.status, 2) << options;
    EXPECT_THAT(printed.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace wf::test
