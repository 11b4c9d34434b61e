// Dynamic parallelism: kernels that launch kernels.
#include <gmock/gmock.h>

#include "tests/support/kernel_files.hpp"

namespace wf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Each block halves its tile, and launches a grid for the next level.
std::string halving(const std::string& before_launch, const std::string& stream = "0") {
  return R"(__global__ void halve(int* in, int* out, int size) {
    int* tile = in + blockIdx.x * blockDim.x;
    const int t = threadIdx.x, half = size / 2;
    if (t < half) tile[t] += tile[t + half];
    )" + before_launch +
         R"(
    if (t == 0 && half > 1) halve<<<1, half, 0, )" +
         stream + R"(>>>(tile, out + blockIdx.x, half);
    if (t == 0 && half == 1) out[blockIdx.x] = tile[0];
  }
  void go(int* a, int* b, int n) { dim3 block(64); halve<<<n / 64, block>>>(a, b, block.x); })";
}

std::string child_and_parent(const std::string& launches) {
  return R"(__global__ void add(const int* in, int* out, int n) {
    for (int i = 0; i < n; ++i) *out += in[i];
  }
  __global__ void sum(const int* in, int* out, int n) { *out = 0; )" +
         launches + " }";
}

TEST(ChildGrid, SeesWhatABarrierOrderedBeforeItsLaunch) {
  const auto printed = on_source(halving("__syncthreads();"));
  EXPECT_EQ(printed.status, 0);
  EXPECT_THAT(printed.err, AllOf(HasSubstr("halve(in, out, 64)"), HasSubstr("but not measured"),
                                 HasSubstr("is right if padded, with no fault")));
}

TEST(ChildGrid, RacesWithTheOtherThreadsOfItsParent) {
  EXPECT_THAT(on_source(halving("")).err,
              AllOf(HasSubstr("k.cu:4: warning: race"), HasSubstr("of an earlier grid wrote")));
}

TEST(ChildGrid, ATailLaunchWaitsForItsParent) {
  EXPECT_EQ(on_source(halving("", "cudaStreamTailLaunch")).status, 0);
}

TEST(ChildGrid, AStreamOrdersTwoChildren) {
  const auto in_stream = [](const std::string& stream) {
    const std::string launch = "add<<<1, 1, 0, " + stream + ">>>";
    return on_source(
        child_and_parent(launch + "(in, out, n / 2);" + launch + "(in + n / 2, out, n - n / 2);"),
        "--entry sum");
  };
  EXPECT_THAT(in_stream("0").err, HasSubstr("is right, with no fault"));
  EXPECT_THAT(in_stream("cudaStreamFireAndForget").err, HasSubstr("warning: race"));
}

TEST(ChildGrid, AnEarlierChildHidesNoRace) {
  EXPECT_THAT(
      on_source("__global__ void nothing() {}" + halving("if (t == 0) nothing<<<1, 1>>>();"),
                "--entry halve")
          .err,
      HasSubstr("warning: race"));
}

TEST(ChildGrid, AnInvalidLaunchDoesNothing) {
  for (const std::string size : {"0, 1", "1, 1025", "1, 1, 50000", "1, dim3(1, 1, 65)"}) {
    EXPECT_THAT(
        on_source(child_and_parent("add<<<" + size + ">>>(in, out, n);"), "--entry sum").err,
        HasSubstr("expected 3, got 0"))
        << size;
  }
}

TEST(ChildGrid, AnUninitializedArgumentStaysSo) {
  EXPECT_THAT(
      on_source(child_and_parent("__shared__ volatile int s; add<<<1, 1>>>(in, out, n + s);"),
                "--entry sum")
          .err,
      HasSubstr("warning: uninitialized"));
}

TEST(ChildGrid, ChildrenThatRunForLongAreNotChecked) {
  EXPECT_THAT(on_source(child_and_parent("add<<<40000, 1>>>(in, out, 4000);"), "--entry sum").err,
              HasSubstr("run for too long"));
}

TEST(ChildGrid, MayWriteTheResultForAllBlocks) {
  EXPECT_THAT(on_source(R"(__device__ int sum;
  __global__ void hand_over(int* out) { *out = sum; sum = 0; }
  __global__ void total(const int* in, int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&sum, in[i]);
    if (i == 0) hand_over<<<1, 1, 0, cudaStreamTailLaunch>>>(out);
  }
  void go(int* a, int* b) { total<<<4, 32>>>(a, b, 128); })",
                        "--entry total")
                  .err,
              HasSubstr("is right, with no fault"));
}

TEST(ChildGrid, EndlessNestingIsAFault) {
  EXPECT_THAT(on_source(child_and_parent("sum<<<1, 1>>>(in, out, n);"), "--entry sum --op sum").err,
              HasSubstr("so the launches may never end"));
}

TEST(ChildGrid, IsTracedButNotEstimated) {
  const Folder folder;
  folder.write("k.cu", halving("__syncthreads();"));
  EXPECT_THAT(folder.run("warpfold trace --source k.cu --sizes 64 --format json").out,
              AllOf(HasSubstr("\"correct\":true"), HasSubstr("\"threads\":2,")));
  const auto estimated = folder.run("warpfold estimate --source k.cu --sizes 2^20");
  EXPECT_THAT(estimated.out + estimated.err,
              AllOf(HasSubstr("cannot be estimated"), Not(HasSubstr("rror"))));
}

}  // namespace
}  // namespace wf::test
