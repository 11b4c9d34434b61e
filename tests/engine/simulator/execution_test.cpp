// Whole kernels in the styles that people write, optimised and with -G.
#include <bit>

#include <gmock/gmock.h>

#include "engine/text/errors.hpp"
#include "tests/engine/simulator/harness.hpp"

namespace wf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Execution : public testing::TestWithParam<bool> {
 protected:
  static std::vector<int> run(std::string_view before, std::string_view body, LaunchSetup setup) {
    setup.debug_ptx = GetParam();
    const Outcome outcome = run_source(kernel_source(body, before), setup);
    EXPECT_THAT(outcome.trace.faults, IsEmpty());
    EXPECT_EQ(outcome.trace.unsupported, "");
    return outcome.out;
  }
};

INSTANTIATE_TEST_SUITE_P(Ptx, Execution, testing::Bool(),
                         [](const auto& debug) { return debug.param ? "Debug" : "Optimised"; });

TEST_P(Execution, CallsWithStructuresAndLocalArrays) {
  EXPECT_THAT(run(R"(
    struct Best { float value; long long index; };
    __constant__ int weights[4] = {1, -2, 3, -4};
    __device__ __noinline__ Best better(Best a, Best b) { return b.value < a.value ? b : a; }
    __device__ __noinline__ void bump(int* counts, int i) { if (i % 3 == 0) return; ++counts[i % 8]; }
  )",
                  R"(
    int counts[8] = {};
    Best best{1e9f, -1};
    for (int i = 0; i < n; ++i) {
      best = better(best, {float(in[i] * weights[i % 4]), i});
      bump(counts, in[i]);
    }
    out[0] = best.value;
    out[1] = best.index;
    out[2] = counts[in[0]];
  )",
                  {.threads = 1, .input = {1, 9, 17, 4, 25, 2}, .outputs = 3}),
              ElementsAre(-18, 1, 3));
}

TEST_P(Execution, CooperativeGroups) {
  EXPECT_THAT(run(R"(
    #include <cooperative_groups.h>
    #include <cooperative_groups/reduce.h>
    namespace cg = cooperative_groups;
  )",
                  R"(
    __shared__ cg::block_tile_memory<256> memory;
    const cg::thread_block block = cg::this_thread_block(memory);
    const auto eight = cg::tiled_partition<8>(block);
    const auto warp = cg::tiled_partition<32>(block);
    const auto half = cg::tiled_partition<128>(block);
    const float of_eight = cg::reduce(eight, float(in[t]), cg::plus<float>());
    const int of_warp = cg::reduce(warp, in[t], cg::greater<int>());
    const int of_half = cg::reduce(half, in[t], cg::plus<int>());
    const int again = cg::reduce(half, in[t], cg::less<int>());
    block.sync();
    if (t == 200) out[0] = of_eight, out[1] = of_warp, out[2] = of_half, out[3] = again;
    if (t < 32 && t % 3 == 0) {
      const float some = cg::reduce(cg::coalesced_threads(), float(in[t]), cg::plus<float>());
      if (t == 0) out[4] = some;
    }
  )",
                  {.threads = 256, .outputs = 5}),
              ElementsAre(1636, 224, 24640, 129, 176));
}

TEST_P(Execution, HalfPrecision) {
  EXPECT_THAT(run("#include <cuda_fp16.h>\n#include <cuda_bf16.h>", R"(
    __shared__ __half total;
    if (t == 0) total = 0;
    __syncthreads();
    __half2 pair = __floats2half2_rn(in[t], -in[t]);
    __nv_bfloat16 most = in[t] * 0.5f;
    for (int d = 16; d > 0; d /= 2) {
      pair += __shfl_xor_sync(~0u, pair, d);
      most = __hmax(most, __shfl_xor_sync(~0u, most, d));
    }
    atomicAdd(&total, __half(in[t]) < __half(11) ? __half(0.5f) : __half(0));
    __syncthreads();
    if (t == 0) out[0] = pair.x, out[1] = pair.y, out[2] = float(most), out[3] = total;
  )",
                  {.outputs = 4}),
              ElementsAre(528, -528, 16, 5));
}

TEST_P(Execution, VotesAndMatches) {
  EXPECT_THAT(run("", R"(
    int same = 0;
    const int results[] = {
        int(__ballot_sync(~0u, in[t] % 8 == 1)), __all_sync(~0u, in[t] > 1), __any_sync(~0u, in[t] > 31),
        int(__match_any_sync(~0u, t / 4)), int(__match_all_sync(~0u, n, &same)), same,
        __shfl_up_sync(~0u, in[t], 2, 4), __shfl_down_sync(~0u, in[t], 3, 4), __shfl_sync(~0u, in[t], 7, 4),
        __syncthreads_count(in[t] > 20), __syncthreads_and(in[t] > 0), __syncthreads_or(in[t] < 0)};
    if (t == 6) for (int i = 0; i < 12; ++i) out[i] = results[i];
  )",
                  {.outputs = 12}),
              ElementsAre(0x01010101, 0, 1, 0xf0, -1, 1, 5, 7, 8, 12, 1, 0));
}

TEST_P(Execution, LanesMeetFromDifferentBranches) {
  EXPECT_THAT(run("", R"(
    if (t % 2 == 0) {
      const int v = __shfl_xor_sync(~0u, in[t], 1);
      if (t == 4) out[0] = v;
    } else {
      atomicAdd(out + 1, __shfl_xor_sync(~0u, 100 * in[t], 1));
    })",
                  {.outputs = 2, .zero_output = true}),
              ElementsAre(600, 256));
}

TEST_P(Execution, ALockAmongLanesWarpsAndBlocksIsFair) {
  EXPECT_THAT(run("__device__ int lock;", R"(
    while (atomicCAS(&lock, 0, 1) != 0) {}
    *out += in[blockIdx.x * blockDim.x + t];
    __threadfence();
    atomicExch(&lock, 0);
  )",
                  {.blocks = 2, .threads = 40, .zero_output = true}),
              ElementsAre(3240));
}

TEST_P(Execution, TheFirstBlockMayWaitForTheLastByReleaseAndAcquire) {
  EXPECT_THAT(run("__device__ int data, flag;", R"(
    if (t == 0 && blockIdx.x == gridDim.x - 1) {
      data = in[9];
      asm volatile("st.release.gpu.s32 [%0], 1;" ::"l"(&flag) : "memory");
    }
    for (int seen = 0; seen == 0;) {
      asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(&flag) : "memory");
    }
    if (blockIdx.x == 0) *out = data;
  )",
                  {.blocks = 9}),
              ElementsAre(10));
}

TEST_P(Execution, AtomicReferences) {
  EXPECT_THAT(run("#include <cuda/atomic>",
                  "cuda::atomic_ref<int, cuda::thread_scope_device>(*out).fetch_add(in[t]);",
                  {.zero_output = true}),
              ElementsAre(528));
}

TEST_P(Execution, NamedBarriersOrderTheirOwnThreads) {
  EXPECT_THAT(run("", R"(
    __shared__ int s[32];
    if (t < 32) {
      s[t] = in[t];
      asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (t < 64) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      *out = s[n / 4];
    })",
                  {.threads = 96}),
              ElementsAre(25));
}

TEST_P(Execution, AtomicMaximumOfFloatsByCompareAndSwap) {
  EXPECT_THAT(run("", R"(
    const float mine = in[t] % 29;
    for (int old = 0, assumed = 1; old != assumed && __int_as_float(old) < mine;) {
      assumed = old;
      old = atomicCAS(out, assumed, __float_as_int(mine));
    })",
                  {.threads = 64, .zero_output = true}),
              ElementsAre(std::bit_cast<int>(28.0F)));
}

TEST_P(Execution, CodeFromAHeaderCountsForTheLineThatCallsIt) {
  const std::string source = kernel_source("int v = in[t];\natomicAdd(out, v);");
  const Trace trace = run_source(source, {.zero_output = true, .debug_ptx = GetParam()}).trace;
  for (const LineCounts& line : trace.launches.at(0).lines) {
    EXPECT_EQ(line.counts.global_atomics, line.line == line_with(source, "atomicAdd") ? 1 : 0);
    EXPECT_EQ(line.counts.global_load_requests, line.line == line_with(source, "in[t]") ? 1 : 0);
  }
  EXPECT_EQ(trace.launches.at(0).counts.global_atomics, 1);
}

TEST(Reconvergence, FollowsTheFlowOfControlAndNotTheOrderOfTheText) {
  const Outcome outcome = run_ptx(ptx_kernel(R"(
    mov.u32 %r0, 0;
    setp.lt.u32 %p0, %t, 5;
    @%p0 bra LOOP;
  JOIN:
    activemask.b32 %r1;
    st.global.u32 [%out], %r1;
    ret;
  LOOP:
    add.u32 %r0, %r0, 1;
    setp.gt.u32 %p1, %r0, %t;
    @%p1 bra JOIN;
    bra LOOP;)"));
  EXPECT_THAT(outcome.out, ElementsAre(-1));
  EXPECT_EQ(outcome.trace.launches.at(0).counts.global_store_requests, 1);
  EXPECT_EQ(outcome.trace.launches.at(0).counts.divergent_branches, 5);
}

TEST(Reconvergence, AfterATableOfTargets) {
  EXPECT_THAT(run_ptx(ptx_kernel(R"(
    and.b32 %r0, %t, 1;
  TABLE: .branchtargets EVEN, ODD;
    brx.idx %r0, TABLE;
  EVEN:
    mov.u32 %r1, 1;
    bra DONE;
  ODD:
    mov.u32 %r1, 100;
  DONE:
    redux.sync.add.u32 %r2, %r1, -1;
    st.u32 [%out], %r2;)"))
                  .out,
              ElementsAre(1616));
}

TEST(Unsupported, AnInstructionIsNamedWithItsLineIfItIsReached) {
  const std::string source = kernel_source("*out = 1;\nif (n > 32) asm volatile(\"pmevent 1;\");");
  EXPECT_THAT(run_source(source).out, ElementsAre(1));
  const Outcome outcome = run_source(source, {.threads = 64});
  EXPECT_EQ(outcome.trace.unsupported, "the instruction pmevent is not simulated, at line " +
                                           std::to_string(line_with(source, "pmevent")));
  EXPECT_THAT(outcome.out, IsEmpty());
}

TEST(Unsupported, AnUnknownModifierIsNotIgnored) {
  for (const char* text : {"min.relu.s32 %r0, %t, 1;", "ld.mmio.relaxed.sys.u32 %r0, [%in];",
                           "cvt.rn.relu.f16.f32 %h0, %t;", "prmt.b32.f4e %r0, %t, %t, 1;"}) {
    EXPECT_THAT(run_ptx(ptx_kernel(text)).trace.unsupported, HasSubstr("is not simulated")) << text;
  }
}

TEST(Unsupported, KernelsThatItCannotRunSayWhy) {
  const auto reason = [](std::string_view body, std::string_view before = {}) {
    return run_source(kernel_source(body, before)).trace.unsupported;
  };
  EXPECT_THAT(reason("*out = *(int*)malloc(n);"), HasSubstr("library function malloc"));
  EXPECT_THAT(reason("free(out);"), HasSubstr("library function free"));
  EXPECT_EQ(reason("printf(\"%d\", n);"), "");
  EXPECT_THAT(
      reason("*out = f(n);", "__device__ int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2); }"),
      HasSubstr("recursively"));
}

TEST(Launch, AnImpossibleOneIsRefused) {
  EXPECT_THROW(run_ptx(ptx_kernel(""), {.threads = 1025}), InputError);
  EXPECT_THROW(run_ptx(ptx_kernel(""), {.blocks = 0}), InputError);
  EXPECT_THROW(run_ptx(ptx_kernel(""), {.shared_bytes = 1 << 20}), InputError);
  EXPECT_THROW(run_ptx(".version 8.7\n.entry k(.param .u64 only) { ret; }"), InputError);
  EXPECT_THROW(run_ptx(".version 8.7\n.entry other() { ret; }"), InputError);
}

}  // namespace
}  // namespace wf
