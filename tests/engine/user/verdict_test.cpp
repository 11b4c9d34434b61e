// What `check` says of whole files, with no GPU.
#include <gmock/gmock.h>

#include "engine/import/open.hpp"
#include "engine/system/files.hpp"
#include "tests/support/kernel_files.hpp"
#include "tests/support/kernel_shapes.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;

class Files : public testing::TestWithParam<size_t> {};

TEST_P(Files, GetTheirRightVerdict) {
  const KernelFile file = kernel_files().at(GetParam());
  const auto printed = Folder().run("warpfold check --quick " + file.source_options());
  EXPECT_EQ(printed.status, file.status) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr(file.verdict));
}

INSTANTIATE_TEST_SUITE_P(Verdicts, Files, testing::Range<size_t>(0, kernel_files().size()),
                         [](const auto& place) { return kernel_files().at(place.param).name; });

Folder::Printed on_file(const std::string& command, const std::string& name,
                        const std::string& options = "") {
  return Folder().run(command + ' ' + KernelFile{name, "", 0, options}.source_options());
}

TEST(Verdict, TheLastLineSaysWhatTheSimulatorFoundAndAtWhichLengths) {
  const auto printed = on_file("warpfold check", "atomic_partials");
  EXPECT_THAT(printed.err, testing::ContainsRegex(
                               "atomic_partials.cu is right, with no fault, in the simulator at "
                               "5[0-9][0-9] lengths from 1 to 76807\n$"));
}

TEST(Verdict, ALengthThatItDoesNotCoverFails) {
  for (const std::string command : {"warpfold check", "warpfold run"}) {
    const auto printed = on_file(command, "one_block_only", "--sizes 1000");
    EXPECT_EQ(printed.status, 1) << command;
    EXPECT_THAT(printed.err, HasSubstr("right up to 256 elements"));
  }
  EXPECT_EQ(on_file("warpfold check", "whole_blocks_only", "--sizes 512").status, 0);
}

TEST(Verdict, RunTakesLengthsThatTheKernelIsRightFor) {
  const auto printed = on_file("warpfold run --format csv", "matrix");
  EXPECT_EQ(printed.status, 3);
  EXPECT_EQ(parse_csv(printed.out).at(0).at("n"), "1100");

  const auto blocks = on_file("warpfold run --format csv", "whole_blocks_only");
  EXPECT_EQ(blocks.status, 3);
  EXPECT_THAT(blocks.out, testing::Not(HasSubstr("not launched")));
}

TEST(Verdict, AKernelForRowsGetsTheShapeThatIsAskedFor) {
  EXPECT_THAT(
      on_file("warpfold trace --format json", "rows_by_warp", "--shape 2x3 --values 1,2,3,40,50,60")
          .out,
      testing::ContainsRegex(R"("results": ?\[6, ?150\])"));
  EXPECT_EQ(on_file("warpfold check", "rows_by_warp", "--shape 9x33 --axis 0").status, 1);
  EXPECT_EQ(on_file("warpfold check", "rows_of_one_block", "--shape 1000x64").status, 0);
  EXPECT_EQ(on_file("warpfold check", "rows_of_one_block", "--shape 4x65").status, 1);
  EXPECT_THAT(on_file("warpfold check", "atomic_partials", "--width 4").err,
              HasSubstr("needs the parameters (in, out, rows, cols)"));
}

TEST(Verdict, ASquareMatrixIsRecognisedWithNoShape) {
  const auto printed = on_file("warpfold check --block 32", "square_columns");
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, testing::ContainsRegex("right on square matrices.*for columns"));
  EXPECT_THAT(on_file("warpfold trace --block 32", "square_columns", "--shape 3x5 --axis 0").err,
              HasSubstr("only square matrices"));
}

TEST(Verdict, TheOffsetThatIsAskedForIsTried) {
  const auto printed = on_file("warpfold check", "int4_input", "--offset 1");
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, HasSubstr("misaligned"));
}

TEST(Verdict, EachReductionOfAFileIsRaced) {
  const auto rows = parse_csv(on_file("warpfold run --format csv --sizes 9", "several").out);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT((std::vector{rows[0].at("kernel") + ' ' + rows[0].at("type"),
                           rows[1].at("kernel") + ' ' + rows[1].at("type")}),
              testing::UnorderedElementsAre("several.cu:by_warp f32", "several.cu:by_thread i32"));
}

TEST(Verdict, WhatIsMissingIsNamedWithItsOption) {
  EXPECT_THAT(on_file("warpfold check", "further_parameters", "-DSTEP=1").err,
              HasSubstr("--arg first=VALUE"));
  EXPECT_THAT(on_file("warpfold check", "further_parameters", "-DSTEP=1 --arg frist=0").err,
              HasSubstr("'frist=0'"));
  EXPECT_THAT(on_file("warpfold check", "further_parameters",
                      "-DSTEP=1 --arg first=4294967296 --arg scale=1")
                  .err,
              HasSubstr("is not a valid value for first"));
}

TEST(Verdict, OptionsOverrideWhatIsGuessed) {
  EXPECT_EQ(on_file("warpfold check", "bool_parameter", "--arg squares=true").status, 1);
  EXPECT_EQ(on_file("warpfold check", "one_warp", "--block 64").status, 1);
  EXPECT_THAT(on_file("warpfold check", "switch_on_block", "--block 64").err,
              HasSubstr("total<64, 2>(in, out, n)"));
  EXPECT_THAT(on_file("warpfold check", "switch_on_block", "--block 128").err,
              HasSubstr("--arg Warps=VALUE"));
}

TEST(Verdict, AHostLoopIsFollowedAtTheLengthAndBlockSizeThatAreAskedFor) {
  EXPECT_THAT(on_file("warpfold trace --format json", "levels_in_place",
                      "--block 32 --values 1,20,300,4000,50000")
                  .out,
              testing::ContainsRegex(R"("result": ?"?54321)"));
  EXPECT_THAT(on_file("warpfold check", "launch_for_each_level", "--block 64").err,
              HasSubstr("its host loop launches level in blocks of 32, not 64"));
  const auto rows = parse_csv(on_file("warpfold run --format csv", "levels_halve").out);
  EXPECT_EQ(rows.at(0).at("n"), "1024");
  EXPECT_EQ(on_file("warpfold check", "levels_halve", "--sizes 3072").status, 1);
}

TEST(Verdict, AKernelThatIsNeverLaunchedGetsTheArgumentsOfOneLikeIt) {
  const Folder folder;
  const std::string rest = R"((const int* in, int* out, int num_times, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, num_times * in[i]);
  })";
  folder.write("k.cu", "__global__ void used" + rest + "__global__ void spare" + rest +
                           "void go(int* a, int* b) { used<<<1, 32>>>(a, b, 3, 32); }");
  const std::string said = folder.run("warpfold check --source k.cu --entry spare").err;
  EXPECT_THAT(said, HasSubstr("with num_times=3, the result of spare is 3 times the sum"));
  EXPECT_THAT(said, HasSubstr("--arg num_times=1"));
}

/// `check` of a file with that text.
Folder::Printed on_source(const std::string& source, const std::string& options = "") {
  const Folder folder;
  folder.write("k.cu", source);
  return folder.run("warpfold check --quick --source k.cu " + options);
}

TEST(Verdict, ARepeatedSumIsNeitherRightNorWrongButItsFaultsAreReported) {
  const auto repeating = [](const std::string& update) {
    return "__global__ void total(const int* in, int* out, int n, int rounds) {"
           "  const int i = blockIdx.x * 32 + threadIdx.x;"
           "  for (int k = 0; k < rounds && i < n; ++k) " +
           update + "} void go(int* a, int* b, int n) { total<<<n / 32, 32>>>(a, b, n, 5); }";
  };
  const std::string sound = repeating("atomicAdd(out, in[i]);");
  EXPECT_EQ(on_source(sound).status, 2);
  EXPECT_EQ(on_source(sound, "--arg rounds=1").status, 0);
  EXPECT_THAT(on_source(sound, "--arg rounds=5").err, HasSubstr("expected 3, got 15"));
  EXPECT_THAT(on_source(repeating("atomicAdd(out, in[i] + 1);")).err, HasSubstr("is wrong at"));
  const auto racy = on_source(
      repeating("{ __shared__ volatile int last; last = i; atomicAdd(out, in[i] + (last < 0)); }"));
  EXPECT_EQ(racy.status, 1);
  EXPECT_THAT(racy.err, HasSubstr("It is checked with rounds=1"));
  EXPECT_THAT(racy.err, HasSubstr("race at line 1"));
}

TEST(Verdict, ColumnsOfAConstantWidthAreRefusedButAWrongStrideIsAFault) {
  const std::string start = "__global__ void total(const int* in, int* out, int n) { int sum = 0;";
  const std::string end =
      "if (threadIdx.x == 0) out[blockIdx.x] = sum; }"
      "void go(int* a, int* b, int n) { total<<<3, 32>>>(a, b, n); }";
  const auto columns =
      on_source(start + "for (int i = 0; i < n; ++i) sum += in[3 * i + blockIdx.x];" + end);
  EXPECT_EQ(columns.status, 2);
  EXPECT_THAT(columns.err, HasSubstr("reduces a matrix to a constant 3 results"));
  EXPECT_THAT(
      on_source(start + "for (int i = blockIdx.x; i < n; i += 3) sum += in[3 * i];" + end).err,
      HasSubstr("out-of-bounds"));
}

TEST(Verdict, AnArgumentMayGiveAThreadHundredsOfElements) {
  const auto with_items = [](const std::string& launch) {
    return on_source(R"(__global__ void total(const int* in, int* out, int n, int each) {
      const int first = blockIdx.x * blockDim.x * each + threadIdx.x;
      int sum = in[first];
      if (first + blockDim.x * (each - 1) < n)
        for (int k = 1; k < each; ++k) sum += in[first + k * blockDim.x];
      atomicAdd(out, sum);
    }
    void go(int* a, int* b, int n) { total<<<n / 9, )" +
                     launch + "; }")
        .err;
  };
  EXPECT_THAT(with_items("32>>>(a, b, n, 200)"), HasSubstr("is right for multiples of 6400"));
  EXPECT_THAT(with_items("512>>>(a, b, n, 4096)"),
              HasSubstr("too many to simulate; give a smaller value with --arg each=VALUE"));
}

TEST(Verdict, PrototypesOfOtherKernelsDoNotGetInTheWay) {
  const auto printed = on_source(R"(struct Extent { Extent(int n) : n(n) {} int n; };
  __global__ void copy(float* to, const float* from, Extent extent);
  __global__ void total(int* in, int* out, int n, int* spare);
  __global__ void total(const int* in, int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, in[i]);
  })",
                                 "--block 32");
  EXPECT_THAT(printed.err, HasSubstr("k.cu is right, with no fault"));
}

TEST(Verdict, ASizeFromTheCommandLineHasItsDefault) {
  EXPECT_THAT(on_source(R"(__global__ void total(const int* in, int* out, int n) {
    const int i = blockIdx.x * 64 + threadIdx.x;
    if (i < n) atomicAdd(out, in[i]);
  }
  int main(int argc, char** argv) {
    int threads = argc > 1 ? atoi(argv[1]) : 64;
    total<<<9, threads>>>(nullptr, nullptr, 576);
  })")
                  .err,
              HasSubstr("in blocks of 64 (from its launch)"));
}

TEST(Verdict, ADefaultBlockSizeThatFillsNoWarpIsNotTaken) {
  const auto printed = on_source(R"(template <int THREADS = 16>
  __global__ void total(const int* in, int* out, int n) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    int sum = i < n ? in[i] : 0;
    for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
  })");
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("total<256>"));
}

TEST(Verdict, ATreeInPlaceThatIndexesByTheGridIsCheckedInOneBlock) {
  const Folder folder;
  folder.write("k.cu", R"(__global__ void fold(int* x, int n) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int d = n / 2; d > 0; d /= 2) {
      if (t < d) x[t] += x[t + d];
      __syncthreads();
    }
  })");
  EXPECT_THAT(folder.run("warpfold check --source k.cu --block 32").err,
              HasSubstr("right for powers of two from 1 up to 64 elements"));
}

TEST(Verdict, ASecondKernelMayRelyOnlyOnAGridThatIsKnown) {
  EXPECT_THAT(on_file("warpfold check", "two_stages_of_vectors", "--grid 6").err,
              HasSubstr("the first one's grid, see --grid"));
}

TEST(Verdict, AKernelThatCannotBeCheckedIsToldWhatToChange) {
  const Folder folder;
  folder.write("passes.cu", R"(__global__ void fold(float* x, int n) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    float v = 0;
    for (int i = t; i < n; i += gridDim.x * blockDim.x) v += x[i];
    x[t] = v;
  })");
  folder.write("segments.cu",
               "__global__ void k(const float* in, const int* offsets, float* out, int n) {}");
  EXPECT_THAT(folder.run("warpfold check --source segments.cu").err,
              HasSubstr("an edit of a segment lesson"));
  EXPECT_THAT(folder.run("warpfold check --source passes.cu").err,
              HasSubstr("give it the parameters (in, out)"));
  EXPECT_THAT(on_source("__global__ void k(const int* in, int& out, int n) { out = in[n]; }").err,
              HasSubstr("pointers or numbers, not (int const*, int&, int)"));
  folder.write("e5m2.cu", R"(#include <cuda_fp8.h>
  __global__ void total(const __nv_fp8_storage_t* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, __half2float(__nv_cvt_fp8_to_halfraw(in[i], __NV_E5M2)));
  })");
  EXPECT_THAT(folder.run("warpfold check --source e5m2.cu").err,
              HasSubstr("change it to read E4M3"));
}

TEST(Verdict, TheSuggestedTraceHasTheGridAndArchitectureThatFoundTheMistake) {
  for (const auto& [name, options] : {std::pair{"stride_assigns", ""},
                                      {"wrong_before_ampere", "--arch sm_75"},
                                      {"rows_wrong_pitch", ""}}) {
    const std::string said = on_file("warpfold check", name, options).err;
    const size_t start = said.find("warpfold trace");
    ASSERT_NE(start, std::string::npos) << said;
    EXPECT_THAT(Folder().run(said.substr(start, said.find('\n', start) - start)).out,
                HasSubstr("WRONG"));
  }
}

TEST(Verdict, AKernelThatIsSlowToSimulateGetsFewerLengthsAndSaysSo) {
  const Folder folder;
  folder.write("k.cu", plain_kernel("  for (", R"(
    for (int k = 0; k < 2000; ++k) __syncthreads();
    for ()")
                           .source);
  const auto printed = folder.run("warpfold check --source k.cu --block 1024");
  EXPECT_EQ(printed.status, 0);
  EXPECT_THAT(printed.err, HasSubstr("fewer lengths were tried"));
}

TEST(Compiling, AHeaderThatAMacroNamesIsSavedAndAChangeToItIsNoticed) {
  const Folder folder;
  for (const std::string& name : {std::string("zero.h"), folder / "zero.h"}) {
    folder.write("k.cu", "#define HEADER \"" + name + "\"\n#include HEADER\n" +
                             plain_kernel("in[i] : 0", "in[i] : ZERO").source);
    folder.write("zero.h", "#define ZERO 0\n");
    const std::string command = "warpfold run --source k.cu --block 32 --sizes 9 -o r.json";
    const auto printed = folder.run(command);
    EXPECT_EQ(printed.status, 3) << printed.err;
    EXPECT_THAT(printed.err, HasSubstr("stored in a saved run: " + name));
    EXPECT_TRUE((open_run(folder / "r.json").user_kernels.at(0).headers ==
                 std::vector<Header>{{name, "#define ZERO 0\n"}}));
    folder.write("zero.h", "#define ZERO 1\n");
    EXPECT_EQ(folder.run(command).status, 1);
  }
}

TEST(Compiling, TheUsualFoldersAreSearchedLastAndOnlyIfTheKernelNeedsThem) {
  const Folder folder;
  ASSERT_EQ(folder.run("mkdir src include other").status, 0);
  folder.write("include/zero.h", "#define ZERO 0\n");
  folder.write("other/zero.h", "#define ZERO 1\n");
  const std::string needs_it = plain_kernel("in[i] : 0", "in[i] : ZERO").source;
  const std::string check = "warpfold check --block 32 --source src/k.cu";

  folder.write("src/k.cu", "#include \"zero.h\"\n" + needs_it);
  const auto printed = folder.run(check);
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("stored in a saved run: ../include/zero.h"));
  EXPECT_EQ(folder.run("warpfold trace --source src/k.cu --sizes 9").status, 0);
  EXPECT_EQ(folder.run(check + " -I other").status, 1);

  folder.write("src/k.cu", "#include <zero.h>\n" + needs_it);
  EXPECT_THAT(folder.run(check).err, HasSubstr("see -I"));

  folder.write("src/k.cu", "#include \"zero.h\"\n#define ZERO 0\n" + needs_it);
  EXPECT_THAT(folder.run(check).err, testing::Not(HasSubstr("stored in a saved run")));
}

TEST(Compiling, TheNearestHeaderOfTheRepositoryIsUsedUnlessTwoAreEquallyNear) {
  const Folder folder;
  ASSERT_EQ(folder.run("mkdir -p src lib/a lib/b lib/far/away").status, 0);
  folder.write("lib/a/zero.h", "#define ZERO 0\n");
  folder.write("lib/far/away/zero.h", "#define ZERO 1\n");
  folder.write("src/k.cu",
               "#include \"zero.h\"\n" + plain_kernel("in[i] : 0", "in[i] : ZERO").source);
  const std::string check = "warpfold check --block 32 --source src/k.cu";
  EXPECT_THAT(folder.run(check).err, HasSubstr("see -I"));

  const auto printed = folder.run("mkdir .git && " + check);
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("stored in a saved run: ../lib/a/zero.h\n"));

  folder.write("lib/b/zero.h", "#define ZERO 1\n");
  EXPECT_THAT(folder.run(check).err, HasSubstr("see -I"));
}

TEST(Compiling, TheFileThatIncludesTheSourceGivesItsNamesAndItsLaunch) {
  const Folder folder;
  folder.write("k.cu", plain_kernel("const float* in", "const Real* in").source);
  folder.write("main.cu", R"(typedef float Real;
#include "k.cu"
int main() { total<<<1, 32, 128>>>(nullptr, nullptr, 0); })");
  const auto printed = folder.run("warpfold check --source k.cu");
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("stored in a saved run: main.cu\n"));
  EXPECT_THAT(printed.err, HasSubstr("in blocks of 32 (from its launch)"));
}

TEST(Compiling, CubMayComeThroughAHeaderThatIsNotFound) {
  const Folder folder;
  folder.write("k.cu", R"(#include "elsewhere.hpp"
  __global__ void total(const int* in, int* out, int n) {
    __shared__ cub::WarpReduce<int>::TempStorage storage;
    *out = cub::WarpReduce<int>(storage).Sum(in[threadIdx.x]);
  })");
  EXPECT_THAT(folder.run("warpfold trace --source k.cu --block 32 --sizes 32").out,
              HasSubstr("Launched as total"));
}

TEST(Compiling, TheSamplesVectorSumsAreSuppliedAndAnAliasMayHideThePointers) {
  const Folder folder;
  folder.write("k.cu", R"(#include "helper_math.h"
  template <class T> using Pointer = T*;
  template <class T> __global__ void total(Pointer<const T> in, Pointer<T> out) {
    float4 sum = {0, 0, 0, 0};
    sum += reinterpret_cast<const float4*>(in)[threadIdx.x];
    atomicAdd(out, sum.x + sum.y + sum.z + sum.w);
  })");
  EXPECT_THAT(folder.run("warpfold check --source k.cu --block 32").err,
              HasSubstr("is right up to 128 elements"));
}

TEST(Compiling, AProgramWithNoKernelIsToldSo) {
  const auto printed =
      Folder().run("warpfold check --source '" WARPFOLD_SOURCE_DIR "/examples/sum.cu'");
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err,
              testing::EndsWith("'sum.cu' has no kernel: no function is __global__\n"));
}

TEST(Compiling, APragmaOfCodeThatIsLeftOutGetsNoWarning) {
  EXPECT_THAT(on_file("warpfold check", "type_from_host_template").err,
              testing::Not(HasSubstr("warning")));
}

TEST(Compiling, AFileThatTakesATypeFromItsIncluderIsToldHowToDefineIt) {
  const Folder folder;
  folder.write("k.cu", plain_kernel("float s[]", "Real s[]").source);
  EXPECT_THAT(folder.run("warpfold check --source k.cu").err, HasSubstr("-D NAME=VALUE"));
  EXPECT_EQ(folder.run("warpfold check --source k.cu --block 32 -D Real=float").status, 0);
}

TEST(Compiling, CubMayComeFromThrustInAHeaderThatMustBeFoundFirst) {
  const Folder folder;
  ASSERT_EQ(folder.run("mkdir other").status, 0);
  folder.write("other/all.h", "#include <thrust/device_vector.h>\n");
  folder.write("k.cu", "#include <all.h>\n" + plain_kernel().source + R"(
  __global__ void by_warp(const int* in, int* out) {
    __shared__ cub::WarpReduce<int>::TempStorage storage;
    const int sum = cub::WarpReduce<int>(storage).Sum(in[threadIdx.x]);
    if (threadIdx.x == 0) *out = sum;
  })");
  const std::string check = "warpfold check --block 32 --source k.cu";
  EXPECT_THAT(folder.run(check).err, HasSubstr("see -I"));
  EXPECT_THAT(folder.run(check + " -I other --entry by_warp").err, HasSubstr("is right"));
}

TEST(Compiling, SaysSoAndStopsAtItsLimit) {
  for (const std::string command : {"check", "trace"}) {
    const auto printed =
        on_file("WARPFOLD_COMPILE_LIMIT=0.3 warpfold " + command, "never_compiles");
    EXPECT_EQ(printed.status, 2);
    EXPECT_THAT(printed.err, HasSubstr("compiling never_compiles.cu"));
    EXPECT_THAT(printed.err, HasSubstr("stopped at its limit of 0.3 s"));
  }
}

TEST(Compiling, CtrlCExitsWith130) {
  for (const std::string command : {"check", "trace"}) {
    EXPECT_EQ(on_file("timeout --preserve-status -s INT 0.7 warpfold " + command, "never_compiles")
                  .status,
              130);
  }
}

TEST(Compiling, ACrashOfTheCompilerIsAMessage) {
  // A signal ends the compiler after a second of CPU time.
  const auto printed = on_file("ulimit -t 1; warpfold trace", "never_compiles");
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, HasSubstr("the compiler crashed"));
}

}  // namespace
}  // namespace wf::test
