// Asynchronous copies, mbarriers, clusters, and the other instructions of Ampere and Hopper.
#include <gmock/gmock.h>

#include "tests/engine/simulator/harness.hpp"

namespace wf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void expect_only(const Outcome& outcome, FaultKind kind, const std::string& words) {
  ASSERT_THAT(outcome.trace.faults, testing::Not(IsEmpty())) << outcome.trace.unsupported;
  EXPECT_EQ(outcome.trace.faults[0].kind, kind) << outcome.trace.faults[0];
  EXPECT_THAT(outcome.trace.faults[0].message, HasSubstr(words));
}

Outcome copy_then(const std::string& wait) {
  return run_body(R"(__shared__ int s[64];
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;"
                 :: "r"((unsigned)__cvta_generic_to_shared(s + t)), "l"(in + t) : "memory");
    asm volatile("cp.async.commit_group;");)" +
                      wait + "if (t == 0) *out = s[0] + s[63];",
                  {.threads = 64});
}

TEST(AsyncCopy, NeedsItsWaitAndThenABarrier) {
  const std::string wait = R"(asm volatile("cp.async.wait_group 0;" ::: "memory");)";
  const Outcome sound = copy_then(wait + "__syncthreads();");
  EXPECT_THAT(sound.trace.faults, IsEmpty());
  EXPECT_THAT(sound.out, ElementsAre(65));
  expect_only(copy_then("__syncthreads();"), FaultKind::uninitialized, "without waiting");
  expect_only(copy_then(R"(asm volatile("cp.async.wait_group 1;" ::: "memory"); __syncthreads();)"),
              FaultKind::uninitialized, "without waiting");
  expect_only(copy_then("__syncthreads();" + wait), FaultKind::race, "s + 252");
}

Outcome bulk_copy(int expected_bytes, bool waits) {
  return run_body("constexpr int bytes = " + std::to_string(expected_bytes) +
                  ", waits = " + std::to_string(int{waits}) + R"(;
    alignas(16) __shared__ int s[32];
    __shared__ unsigned long long arrived;
    const unsigned bar = __cvta_generic_to_shared(&arrived), to = __cvta_generic_to_shared(s);
    if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" :: "r"(bar) : "memory");
    __syncthreads();
    if (t == 0) {
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" :: "r"(bar), "n"(bytes));
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                   " [%0], [%1], 128, [%2];" :: "r"(to), "l"(in), "r"(bar) : "memory");
    }
    __syncthreads();
    for (int done = !waits; !done;)
      asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0;"
                   " selp.b32 %0, 1, 0, p; }" : "=r"(done) : "r"(bar) : "memory");
    if (t == 5) *out = s[31];)");
}

TEST(Mbarrier, OpensWhenAllItsBytesHaveCome) {
  const Outcome sound = bulk_copy(128, true);
  EXPECT_THAT(sound.trace.faults, IsEmpty());
  EXPECT_THAT(sound.out, ElementsAre(32));
  expect_only(bulk_copy(128, false), FaultKind::uninitialized, "without waiting");
  expect_only(bulk_copy(256, true), FaultKind::step_limit, "");
}

Outcome in_a_cluster(const std::string& before, const std::string& after) {
  return run_source(R"(
    __device__ void meet() { __cluster_barrier_arrive(); __cluster_barrier_wait(); }
    extern "C" __global__ void __cluster_dims__(2, 1, 1) k(const int* in, int* out, int) {
      __shared__ int mine;
      if (threadIdx.x == 0) mine = in[blockIdx.x];)" +
                        before + R"(
      if (threadIdx.x == 0)
        out[blockIdx.x] = *(int*)__cluster_map_shared_rank(&mine, 1 - __clusterRelativeBlockRank());)" +
                        after + "}",
                    {.blocks = 4, .outputs = 4});
}

TEST(Cluster, ItsBlocksReadEachOthersSharedMemoryBetweenTwoBarriers) {
  const Outcome sound = in_a_cluster("meet();", "meet();");
  EXPECT_THAT(sound.trace.faults, IsEmpty());
  EXPECT_THAT(sound.out, ElementsAre(2, 1, 4, 3));
  expect_only(in_a_cluster("", "meet();"), FaultKind::race, "mine");
  expect_only(in_a_cluster("meet();", ""), FaultKind::out_of_bounds, "which has ended");
}

TEST(Elect, ChoosesOneLaneOfItsMask) {
  const Outcome outcome = run_body(R"(int elected = 0;
    if (t >= 8) asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffff00; selp.b32 %0, 1, 0, p; }"
                             : "=r"(elected));
    if (elected) *out = t;)");
  EXPECT_THAT(outcome.trace.faults, IsEmpty());
  EXPECT_THAT(outcome.out, ElementsAre(8));
}

TEST(VectorAtomic, AddsEachElement) {
  const Outcome outcome = run_body("atomicAdd((float4*)out, make_float4(1, 2, 0, 0.5f));",
                                   {.outputs = 4, .zero_output = true});
  EXPECT_THAT(outcome.trace.faults, IsEmpty());
  EXPECT_THAT(outcome.out, ElementsAre(std::bit_cast<int>(32.F), std::bit_cast<int>(64.F), 0,
                                       std::bit_cast<int>(16.F)));
}

TEST(Fp8, ConvertsToNearestAndSaturates) {
  const Outcome outcome = run_body(R"(unsigned short a, b;
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(a) : "f"(1000.f * n), "f"(-1.0625f * n));
    asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(b) : "f"(1.375f * n), "f"(0x1p-16f * n));
    out[0] = a;
    out[1] = b;
    asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(out[2]) : "h"(a));
    asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(out[3]) : "h"(b));)",
                                   {.threads = 1, .outputs = 4});
  // 448 and -1; 1.5 and the least subnormal.
  EXPECT_THAT(outcome.out, ElementsAre(0x7eb8, 0x3e01, 0x5f00bc00, 0x3e000100));
}

TEST(CompareAndSwap, ThePlainReadThatStartsItsLoopIsNoRaceButAnyOtherIs) {
  const std::string loop = R"(auto* word = (unsigned long long*)out;
    unsigned long long seen = *word, assumed;
    do {
      assumed = seen;
      seen = atomicCAS(word, assumed, __double_as_longlong(__longlong_as_double(assumed) + 1));
    } while (seen != assumed);)";
  const LaunchSetup setup{.blocks = 2, .outputs = 4, .zero_output = true};
  EXPECT_THAT(run_body(loop, setup).trace.faults, IsEmpty());
  expect_only(run_body(loop + "if (t == 0) out[2 + blockIdx.x] = *out;", setup), FaultKind::race,
              "");
}

}  // namespace
}  // namespace wf
