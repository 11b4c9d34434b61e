// What `check` says of whole files, with no GPU.
#include <gmock/gmock.h>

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
  EXPECT_EQ(on_file("warpfold check", "bool_parameter", "--op sum --arg squares=true").status, 1);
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

TEST(Verdict, ColumnsOfAConstantWidthAreOneShapeButAWrongStrideIsAFault) {
  const std::string start = "__global__ void total(const int* in, int* out, int n) { int sum = 0;";
  const std::string end =
      "if (threadIdx.x == 0) out[blockIdx.x] = sum; }"
      "void go(int* a, int* b, int n) { total<<<3, 32>>>(a, b, n); }";
  const auto columns =
      on_source(start + "for (int i = 0; i < n; ++i) sum += in[3 * i + blockIdx.x];" + end);
  EXPECT_EQ(columns.status, 0);
  EXPECT_THAT(columns.err, HasSubstr("is right for the columns of 91x3"));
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

}  // namespace
}  // namespace wf::test
