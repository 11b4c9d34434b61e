// Users' kernels for rows and columns.
#include <gmock/gmock.h>

#include "tests/support/kernel_files.hpp"

namespace wf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(UserMatrix, TwoIntegersWithAnyNamesMayBeAMatrix) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int lines, int words) {
    for (int i = threadIdx.x; i < words; i += blockDim.x)
      atomicAdd(out + blockIdx.x, in[blockIdx.x * words + i]);
  })",
                        "--block 32")
                  .err,
              AllOf(HasSubstr("k(in, out, rows, cols)"), HasSubstr("is right, with")));
}

TEST(UserMatrix, AThirdIntegerThatItNeverReadsIsNoExtent) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int N, int D, int tiles) {
    for (int i = threadIdx.x; i < D; i += 32) atomicAdd(out + blockIdx.x, in[blockIdx.x * D + i]);
  })",
                        "--block 32")
                  .err,
              AllOf(HasSubstr("k(in, out, rows, cols, 0)"), HasSubstr("is right, with")));
}

TEST(UserMatrix, OfTwoLettersTheFirstCountsTheRows) {
  EXPECT_THAT(on_source(R"(__global__ void rows(const int* in, int* out, int N, int M) {
    std::array<int, 1> sum{};
    for (int i = threadIdx.x; i < M; i += 32) sum[0] += in[blockIdx.x * M + i];
    atomicAdd(out + blockIdx.x, sum[0]);
  })",
                        "--block 32")
                  .err,
              AllOf(HasSubstr("rows(in, out, rows, cols)"), HasSubstr("is right, with")));
}

TEST(UserMatrix, AKernelForAMiddleAxisIsTriedWithSeveralOuterSlices) {
  const auto printed = on_source(R"(
  __global__ void k(const int* in, int* out, int outer, int axis, int inner) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int k = 0; k < axis && i < outer * inner; ++k) sum += in[k * inner + i % inner];
    if (i < outer * inner) out[i] = sum;
  })",
                                 "--block 32");
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, testing::ContainsRegex("is wrong at shape [23]x[0-9]+x[0-9]+"));
}

TEST(UserMatrix, AKernelWithTwoResultsAndAWrongIdentityIsCalledWrong) {
  EXPECT_THAT(
      on_source(R"(__global__ void k(const int* in, int* most, int* least, int rows, int cols) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    int high = 0, low = 0;
    for (int k = 0; k < cols && row < rows; ++k) {
      high = max(high, in[row * cols + k]);
      low = min(low, in[row * cols + k]);
    }
    if (row < rows) most[row] = high, least[row] = low;
  })",
                "--block 32")
          .err,
      AllOf(HasSubstr("It seems to find the max"), HasSubstr("is wrong at shape")));
}

TEST(UserMatrix, AKernelForRowsGetsTheSharedMemoryThatItFills) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int rows, int cols) {
    extern __shared__ int s[];
    int* mine = s + blockDim.x + threadIdx.x;
    *mine = 0;
    for (int k = threadIdx.x; k < cols; k += blockDim.x) atomicAdd(mine, in[blockIdx.x * cols + k]);
    atomicAdd(out + blockIdx.x, *mine);
  })",
                        "--block 32")
                  .err,
              AllOf(HasSubstr("256 bytes of dynamic"), HasSubstr("is right, with")));
}

TEST(UserMatrix, ALimitOnTheColumnsIsNotTakenForOneOnTheRows) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int rows, int cols) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int row = 0; row < rows && col < cols; ++row) sum += in[row * cols + col];
    if (col < cols) out[col] = cols <= 80 ? sum : 0;
  })",
                        "--block 32 --shape 8x8 --axis 0")
                  .err,
              AllOf(HasSubstr("is wrong at shape"), Not(HasSubstr("right for multiples"))));
}

TEST(UserMatrix, TheLargestFloatIsNoIdentityForAMinimumOfDoubles) {
  EXPECT_THAT(on_source(R"(__global__ void k(const double* in, double* out, int rows, int cols) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    double least = FLT_MAX;
    for (int k = 0; k < cols && row < rows; ++k) least = min(least, in[row * cols + k]);
    if (row < rows) out[row] = least;
  })",
                        "--block 32")
                  .err,
              AllOf(HasSubstr("is wrong at shape"), HasSubstr("got 3.40282")));
}

TEST(UserMatrix, AMistakeIsShownOnManyRowsOnlyIfItNeedsThem) {
  const auto with = [](const std::string& type, const std::string& columns) {
    return on_source("__global__ void k(const int* in, int* out, int rows, int cols) {" + type +
                         " row = blockIdx.x * blockDim.x + threadIdx.x; int sum = 0;"
                         "  for (int c = 0; row < rows && c < " +
                         columns +
                         "; ++c) sum += in[row * cols + c];"
                         "  if (row < rows) out[row] = sum; }",
                     "--block 32")
        .err;
  };
  EXPECT_THAT(with("int", "1"), HasSubstr("is wrong at shape 67x2:"));
  EXPECT_THAT(with("unsigned short", "cols"), HasSubstr("k.cu is wrong at shape 65795x2:"));
}

TEST(UserMatrix, APartialResultForEachTileMayBeLaidOutByTileOrByOutput) {
  const auto stored_at = [](const std::string& index) {
    return on_source(R"(__global__ void k(const int* in, int* out, int rows, int cols) {
      __shared__ int s[4][8];
      const int row = blockIdx.y * 4 + threadIdx.y, col = blockIdx.x * 8 + threadIdx.x;
      s[threadIdx.y][threadIdx.x] = row < rows && col < cols ? in[row * cols + col] : 0;
      __syncthreads();
      int sum = 0;
      for (int y = 0; y < 4; ++y) sum += s[y][threadIdx.x];
      if (threadIdx.y == 0 && col < cols) out[)" +
                         index + "] = sum; }",
                     "--block 32 --block-x 8");
  };
  for (const char* index : {"blockIdx.y * cols + col", "col * gridDim.y + blockIdx.y"}) {
    EXPECT_THAT(stored_at(index).err,
                AllOf(HasSubstr("for each tile"), HasSubstr("is right, with no fault")));
  }
  EXPECT_EQ(stored_at("blockIdx.y + col").status, 1);
}

TEST(UserMatrix, ABlockMayLeaveOnePartialResultForAllItsTiles) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int rows, int cols) {
    int sum = 0;
    for (int c = blockIdx.x * 32 + threadIdx.x; c < cols; c += gridDim.x * 32) sum += in[blockIdx.y * cols + c];
    sum = __reduce_add_sync(~0U, sum);
    if (threadIdx.x == 0) out[blockIdx.y * gridDim.x + blockIdx.x] = sum;
  })",
                        "--block 32")
                  .err,
              AllOf(HasSubstr("for each tile"), HasSubstr("is right, with no fault")));
}

}  // namespace
}  // namespace wf::test
