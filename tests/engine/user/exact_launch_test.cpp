// Users' kernels whose shape Warpfold cannot vary.
#include <gmock/gmock.h>

#include "tests/support/kernel_files.hpp"

namespace wf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A thread for each of 64 columns. `start` and `step` make the result of one.
std::string over_64_columns(const std::string& start, const std::string& step) {
  return "__global__ void k(const float* in, float* out, int n) { float x = " + start +
         "; for (int row = 0; row < n; ++row) { const float y = in[row * 64 + blockIdx.x * 32 + "
         "threadIdx.x]; " +
         step +
         " } out[blockIdx.x * 32 + threadIdx.x] = x; }\n"
         "void go(float* a, float* b) { k<<<2, 32>>>(a, b, 100); }";
}

TEST(ExactLaunch, EveryCommandTakesTheShapeOfTheLaunch) {
  const auto run = on_file("warpfold run --format csv", "constant_width");
  const auto rows = parse_csv(run.out);
  ASSERT_EQ(rows.size(), 1) << run.err;
  EXPECT_EQ(rows[0].at("shape"), "6x5000");
  EXPECT_EQ(rows[0].at("axis"), "1");

  const auto estimate = on_file("warpfold estimate --format csv", "three_dimensions");
  ASSERT_EQ(parse_csv(estimate.out).size(), 1) << estimate.err;
  EXPECT_EQ(parse_csv(estimate.out)[0].at("n"), "7680");
  EXPECT_EQ(on_file("warpfold trace", "three_dimensions").status, 0);
}

TEST(ExactLaunch, AnotherShapeFails) {
  const auto printed = on_file("warpfold check", "constant_width", "--shape 7x5000");
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, HasSubstr("not right for 7x5000 f32 along axis 1"));
  EXPECT_EQ(on_file("warpfold check", "constant_width", "--shape 6x5000").status, 0);
}

TEST(ExactLaunch, OptionsGiveAnotherLaunch) {
  const std::string source = over_64_columns("0", "x += y;");
  EXPECT_THAT(on_source(source).err, HasSubstr("is right for the columns of 100x64"));
  EXPECT_THAT(on_source(source, "--arg n=7").err, HasSubstr("is right for the columns of 7x64"));
  EXPECT_THAT(on_file("warpfold check", "points_by_coordinate", "--arg n=1000").err,
              AllOf(HasSubstr("a grid of 16,"), HasSubstr("the columns of 1000x3")));
}

TEST(ExactLaunch, AskingForItsShapeGivesTheSameLaunch) {
  // It could be taken for a wrong kernel with the parameters (rows, cols).
  const std::string source = R"(__global__ void k(int last, int unused, const int* in, int* out) {
    for (int i = threadIdx.x; i < last; i += 32) atomicAdd(out + blockIdx.x, in[i * 5 + blockIdx.x]);
  }
  void go(int* a, int* b) { k<<<5, 32>>>(100, 9, a, b); })";
  for (const char* options : {"", "--shape 100x5 --axis 0"}) {
    EXPECT_THAT(on_source(source, options).err, HasSubstr("is right for the columns of 100x5"));
  }
}

TEST(ExactLaunch, AnotherOperationIsNamed) {
  const auto printed = on_file("warpfold check", "three_dimensions", "--op sum");
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, HasSubstr("seems to find the max; if so, choose --op max"));
}

TEST(ExactLaunch, TheCommandForDetailsShowsAFaultOnAMiddleAxis) {
  const Folder folder;
  folder.write("k.cu", R"(__global__ void k(const int* in, int* out) {
    int sum = 0;
    for (int i = 0; i < 5; ++i) sum += in[(blockIdx.z * 5 + i) * 3 + blockIdx.x];
    out[blockIdx.z * 3 + blockIdx.x] = sum;
  }
  void go(int* a, int* b) { k<<<dim3(3, 1, 2), 64>>>(a, b); })");
  const std::string said = folder.run("warpfold check --source k.cu").err;
  const size_t start = said.find("warpfold trace");
  ASSERT_NE(start, std::string::npos) << said;
  const auto traced = folder.run(said.substr(start, said.find('\n', start) - start));
  EXPECT_THAT(traced.out + traced.err, HasSubstr("race"));
}

TEST(ExactLaunch, AWrongIdentityIsCaught) {
  const auto printed = on_source(over_64_columns("0", "x = fmaxf(x, y);"));
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, HasSubstr("is wrong at shape 100x64"));
}

TEST(ExactLaunch, ADroppedRowMakesNoSmallerShape) {
  const auto printed = on_source(over_64_columns("0", "x += y; if (row == n - 2) break;"));
  EXPECT_NE(printed.status, 0);
  EXPECT_THAT(printed.err, Not(HasSubstr("is right for the columns")));
}

TEST(ExactLaunch, OneLuckyLaunchDoesNotExcuseAKernelForAWholeArray) {
  const auto printed = on_source(R"(__global__ void k(const int* in, int* out, int n) {
    if (threadIdx.x != 0) return;
    int sum = 0;
    for (int i = 0; i < n / 4; ++i) sum += in[blockIdx.x * 32 + i];
    out[blockIdx.x] = sum;
  }
  void go(int* a, int* b) { k<<<4, 32>>>(a, b, 128); })");
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, Not(HasSubstr("at that shape only")));
}

TEST(ExactLaunch, AnOverrunIsNotTakenForALargerShape) {
  for (const char* source : {
           R"(const int N = 1000;
           __global__ void k(const int* in, int* out) {
             const int i = blockIdx.x * 64 + threadIdx.x;
             if (i < N) atomicAdd(out + blockIdx.x, in[i] + in[i + 32]);
           }
           void go(int* a, int* b) { k<<<15, 32>>>(a, b); })",
           R"(__global__ void k(const int* in, int size, int* out) {
             const int i = blockIdx.x * blockDim.x + threadIdx.x;
             int sum = 0;
             for (int k = 0; k < blockDim.x && i < size; ++k) sum += in[i + k * size];
             if (i < size) out[i] = sum;
           }
           void go(int* a, int* b) { int size = 128; k<<<size / 32, 32>>>(a, size, b); })"}) {
    const auto printed = on_source(source);
    EXPECT_EQ(printed.status, 1) << printed.err;
    EXPECT_THAT(printed.err, HasSubstr("k.cu: out-of-bounds"));
  }
}

TEST(ExactLaunch, RowsOfBytesMayBeSummedInAnInt) {
  EXPECT_THAT(on_source(R"(__global__ void k(const unsigned char* in, int m, int* out) {
    if (threadIdx.x >= m) return;
    int sum = 0;
    for (int c = 0; c < 50; ++c) sum += in[threadIdx.x * 50 + c];
    out[threadIdx.x] = sum;
  }
  void go(unsigned char* a, int* b) { k<<<1, 32>>>(a, 6, b); })")
                  .err,
              HasSubstr("is right for the rows of 6x50"));
}

}  // namespace
}  // namespace wf::test
