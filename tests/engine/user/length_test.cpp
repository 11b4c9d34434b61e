// Which parameter or constant of a user's kernel is its length, and what that counts.
#include <gmock/gmock.h>

#include "tests/support/kernel_files.hpp"

namespace wf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(UserLength, TheLengthIsAnIntegerThatTheKernelReadsAndASecondMayEqualIt) {
  const std::string sum = "atomicAdd(out, in[i]);";
  EXPECT_THAT(
      on_source(each_element("__global__ void k(const int* in, int* out, int size, int n)", sum))
          .err,
      AllOf(HasSubstr("k(in, out, 0, n)"), HasSubstr("is right, with")));
  EXPECT_THAT(on_source(each_element("__global__ void k(const int* in, int* out, int n, int last)",
                                     "if (i < last) " + sum),
                        "--block 32")
                  .err,
              AllOf(HasSubstr("k(in, out, n, n)"), HasSubstr("is right, with")));
}

TEST(UserLength, AConstantIsTheLengthEvenIfTheLastBlockOverrunsIt) {
  EXPECT_THAT(on_source(R"(const int N = 1000003;
  __global__ void total(const int* in, int* out) {
    const int i = blockIdx.x * 512 + threadIdx.x;
    if (i < N) atomicAdd(out, in[i] + in[i + 256]);
  })")
                  .err,
              HasSubstr("out-of-bounds at length 1000003"));
}

TEST(UserLength, AConstantThatGuardsSomeLoadsIsTheLengthIfTheLaunchEndsThere) {
  EXPECT_THAT(on_source(R"(#define SIZE 640
  __global__ void total(const int* in, int* out) {
    const int i = blockIdx.x * 64 + threadIdx.x;
    atomicAdd(out, in[i] + (i + 32 < SIZE ? in[i + 32] : 0));
  } void go(int* a, int* b) { total<<<SIZE / 64, 32>>>(a, b); })")
                  .err,
              HasSubstr("is right for exactly 640 elements"));
}

TEST(UserLength, AStrideToTheSecondElementIsHalfTheLength) {
  const auto with = [](const std::string& name) {
    return on_source("__global__ void k(const int* in, int* out, int " + name +
                         ") { const int i = blockIdx.x * 32 + threadIdx.x;"
                         "  atomicAdd(out, in[i] + in[i + " +
                         name + "]); }",
                     "--block 32")
        .err;
  };
  EXPECT_THAT(with("stride"), AllOf(HasSubstr("n / 2)"), HasSubstr("right for multiples of 64")));
  EXPECT_THAT(with("size"), HasSubstr("k.cu: out-of-bounds"));
}

TEST(UserLength, AConstantThatOnlyGuardsTheTreeIsTheLength) {
  EXPECT_THAT(on_source(R"(constexpr int ELEMENTS = 128;
  __global__ void k(const int* in, int* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int x = *(volatile const int*)(in + i);
    if (i < ELEMENTS) atomicAdd(out, x);
  }
  void go(int* a, int* b) { k<<<4, 32>>>(a, b); })")
                  .err,
              HasSubstr("is right for exactly 128 elements"));
}

TEST(UserLength, AHostLoopHasOneLengthIfItsKernelHasThatBuiltIn) {
  EXPECT_THAT(on_source(R"(#define N 2048
  __global__ void level(int* data, int gap) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N && i % (2 * gap) == 0) data[i] += data[i + gap];
  }
  void go(int* a) { for (int gap = 1; gap < N; gap *= 2) level<<<(N + 63) / 64, 64>>>(a, gap); })")
                  .err,
              HasSubstr("is right for exactly 2048 elements"));
}

TEST(UserLength, AKernelOfAHostLoopMayBeNamedMax) {
  EXPECT_THAT(on_source(R"(__global__ void max(int* data, int gap, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + gap < n && i % (2 * gap) == 0 && data[i + gap] > data[i]) data[i] = data[i + gap];
  }
  void go(int* a, int n) {
    for (int gap = 1; gap < n; gap *= 2) max<<<(n + 63) / 64, 64>>>(a, gap, n);
  })",
                        "--op max")
                  .err,
              HasSubstr("is right, with"));
}

TEST(UserLength, AConstantLengthMayBeOneThreadsLoopOrATemplateArgument) {
  EXPECT_THAT(on_source(R"(const int N = 1 << 22;
  __global__ void total(const int* in, int* out) {
    if (blockIdx.x + threadIdx.x == 0) for (int i = 0; i < N; ++i) *out += in[i];
  })",
                        "--block 32")
                  .err,
              HasSubstr("is right for exactly 4194304 elements"));
  EXPECT_THAT(on_source(R"(template <int N> __global__ void total(const int* in, int* out) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += blockDim.x * gridDim.x)
      atomicAdd(out, in[i]);
  })",
                        "--arg N=3000000")
                  .err,
              HasSubstr("is right for exactly 3000000 elements"));
}

TEST(UserLength, TheLengthCountsVectorsOrPairsOnlyWhereTheFileShowsIt) {
  const std::string head = "__global__ void k(const int* in, int* out, int n)";
  const std::string pair = "in[2 * i] + in[2 * i + 1]";
  EXPECT_THAT(on_source(each_element(head, "out[i] = " + pair + ';'), "--block 32").err,
              HasSubstr("is right for multiples of 2, with no fault"));
  const std::string atomic = each_element(head, "atomicAdd(out, " + pair + ");");
  const std::string launch = "void go(int* a, int n) { k<<<n, 32>>>(a, a, n";
  EXPECT_THAT(on_source(atomic + launch + " / 2); }").err, HasSubstr("k(in, out, n / 2)"));
  EXPECT_THAT(on_source(atomic + launch + "); }").err, HasSubstr("out-of-bounds"));
}

TEST(UserLength, AnIntegerThatItsLaunchShowsToBeSomethingElseIsNotTheLength) {
  const auto said = [](const std::string& parameter, const std::string& index,
                       const std::string& value) {
    return on_source("__global__ void k(const int* in, int* out, " + parameter +
                     ") { atomicAdd(out, in[" + index +
                     "]); } void go(int* a) { char s = 's'; k<<<9, 32>>>(a, a, " + value + "); }")
        .err;
  };
  EXPECT_THAT(said("int block_size", "blockIdx.x * block_size + threadIdx.x", "32"),
              AllOf(HasSubstr("k(in, out, 32)"), HasSubstr("is right if padded")));
  EXPECT_THAT(said("int operation", "blockIdx.x * 32 + threadIdx.x + operation - 2", "2"),
              AllOf(HasSubstr("k(in, out, 2)"), HasSubstr("is right if padded")));
  EXPECT_THAT(said("char op", "blockIdx.x * 32 + threadIdx.x + op - 's'", "s"),
              AllOf(HasSubstr("k(in, out, 115)"), HasSubstr("is right if padded")));
}

}  // namespace
}  // namespace wf::test
