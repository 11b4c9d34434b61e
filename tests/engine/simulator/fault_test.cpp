// A faulty kernel for each kind of fault, each beside a sound one that is much like it.
#include <gmock/gmock.h>

#include "tests/engine/simulator/harness.hpp"

namespace wf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The fault of this kind at the line marked "here"; any line marked "there" is its other line.
Fault expect_fault(FaultKind kind, std::string_view body, const LaunchSetup& setup = {},
                   std::string_view before = {}) {
  const std::string source = kernel_source(body, before);
  const Trace trace = run_source(source, setup).trace;
  const bool has_other = source.find("// there") != std::string::npos;
  for (const Fault& fault : trace.faults) {
    if (fault.kind == kind && fault.line == line_with(source, "// here") &&
        (!has_other || fault.other_line == line_with(source, "// there"))) {
      return fault;
    }
  }
  ADD_FAILURE() << "no " << id_of(kind) << " at line " << line_with(source, "// here") << " among "
                << testing::PrintToString(trace.faults) << trace.unsupported;
  return {};
}

void expect_clean(std::string_view body, const LaunchSetup& setup, int result) {
  const Outcome outcome = run_body(body, setup);
  EXPECT_THAT(outcome.trace.faults, IsEmpty());
  EXPECT_THAT(outcome.out, ElementsAre(result)) << outcome.trace.unsupported;
}

TEST(Race, AMissingBarrierNamesBothLinesThreadsAndTheAddress) {
  const Fault fault = expect_fault(FaultKind::race, R"(
    __shared__ int cells[64];
    cells[t] = in[t];  // there
    if (t == 3) *out = cells[n - 1];  // here
  )",
                                   {.threads = 64});
  EXPECT_THAT(fault.threads, ElementsAre(ThreadId{0, 3}, ThreadId{0, 63}));
  EXPECT_EQ(fault.address, "shared cells + 252");
}

TEST(Race, TheVolatileTailRacesWithinItsWarp) {
  const Fault fault = expect_fault(FaultKind::race, R"(
    __shared__ int s[64];
    s[t] = in[t];
    __syncthreads();
    if (t < 32) tail(s, t);
    if (t == 0) *out = s[0];
  )",
                                   {.threads = 64}, R"(
    __device__ void tail(volatile int* s, int t) {
      s[t] += s[t + 32];  // there
      s[t] += s[t + 16];  // here
    })");
  EXPECT_THAT(fault.message, HasSubstr("lanes of a warp"));
}

TEST(Race, SyncwarpOrdersItsLanes) {
  expect_clean(R"(
    __shared__ int s[64];
    int v = s[t] = in[t];
    __syncthreads();
    if (t < 32) for (int d = 32; d > 0; d /= 2) {
      v += s[t + d];
      __syncwarp();
      s[t] = v;
      __syncwarp();
    }
    if (t == 0) *out = v;
  )",
               {.threads = 64}, 2080);
}

TEST(Race, SyncwarpOrdersOnlyTheLanesInItsMask) {
  const std::string start = R"(
    __shared__ int s[32];
    s[t] = in[t];  // there
    __syncwarp(t < 16 ? 0xffff : 0xffff0000);
  )";
  expect_clean(start + "if (t == 0) *out = s[n / 2 - 1];", {}, 16);
  expect_fault(FaultKind::race, start + "if (t == 0) *out = s[n / 2];  // here");
}

TEST(Race, AShuffleOrdersNoMemory) {
  expect_fault(FaultKind::race, R"(
    __shared__ int s[32];
    s[t] = in[t];  // there
    const int other = __shfl_xor_sync(~0u, t, 1);
    out[t] = s[other];  // here
  )",
               {.outputs = 32});
}

TEST(Race, AWriteRacesWithAnyOfManyEarlierReaders) {
  expect_fault(FaultKind::race, R"(
    __shared__ int s;
    if (t == 0) s = in[0];
    __syncthreads();
    out[t] = *(volatile int*)&s;  // there
    __syncwarp();
    if (t == n - 1) *(volatile int*)&s = 0;  // here
  )",
               {.threads = 128, .outputs = 128});
}

TEST(Race, BlocksRaceOnGlobalMemory) {
  const Fault fault = expect_fault(FaultKind::race, "if (t == 0) *out += in[blockIdx.x];  // here",
                                   {.blocks = 2, .zero_output = true});
  EXPECT_THAT(fault.threads, ElementsAre(ThreadId{1, 0}, ThreadId{0, 0}));
}

TEST(Race, LanesMayStoreOneValueTogetherButNotSeveral) {
  expect_clean("*out = in[4];", {}, 5);
  expect_fault(FaultKind::race, "*out = in[t];  // here");
}

TEST(Race, NeighbouringBytesDoNotConflictButOverlappingOnesDo) {
  const std::string start = R"(
    __shared__ int s[8];
    if (t < 8) s[t] = 0;
    __syncthreads();
    ((char*)s)[t] = 1;  // there
  )";
  expect_clean(start + "__syncthreads(); if (t == 0) *out = s[n / 8];", {}, 0x01010101);
  expect_fault(FaultKind::race, start + "if (t == 0) *out = ((volatile int*)s)[0];  // here");
}

TEST(Race, AtomicsRaceOnlyWithPlainAccesses) {
  expect_clean("atomicAdd(out, in[blockIdx.x * 32 + t]);", {.blocks = 2, .zero_output = true},
               2080);
  expect_fault(FaultKind::race, R"(
    __shared__ int s;
    if (t == 0) s = 0;
    __syncthreads();
    atomicAdd(&s, in[t]);  // there
    if (t == n - 1) *out = s;  // here
  )",
               {.threads = 64});
}

TEST(Race, AnAtomicForOneBlockRacesWithAnotherBlock) {
  expect_fault(FaultKind::race, "atomicAdd_block(out, 1);  // here",
               {.blocks = 2, .zero_output = true});
}

std::string last_block(std::string_view fence) {
  return R"(
    __shared__ bool last;
    if (t == 0) {
      partials[blockIdx.x] = in[blockIdx.x];  // there
      )" +
         std::string(fence) + R"(
      last = atomicInc(&ticket, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (last) {
      int sum = 0;
      for (int b = t; b < gridDim.x; b += 32)
        sum += partials[b];  // here
      sum = __reduce_add_sync(~0u, sum);
      if (t == 0) *out = sum, ticket = 0;
    })";
}

constexpr std::string_view last_block_variables =
    "__device__ unsigned ticket; __device__ int partials[200];";

TEST(Race, AFenceWithAnAtomicOrdersBlocks) {
  const Outcome outcome = run_source(
      kernel_source(last_block("__threadfence();"), last_block_variables), {.blocks = 200});
  EXPECT_THAT(outcome.trace.faults, IsEmpty());
  EXPECT_THAT(outcome.out, ElementsAre(20100));
}

TEST(Race, AnAtomicWithoutADeviceFenceDoesNot) {
  expect_fault(FaultKind::race, last_block(""), {.blocks = 200}, last_block_variables);
  expect_fault(FaultKind::race, last_block("__threadfence_block();"), {.blocks = 200},
               last_block_variables);
}

TEST(Race, AFenceDoesNotCoverWhatFollowsIt) {
  expect_fault(FaultKind::race, R"(
    if (t == 0 && blockIdx.x == 0) {
      __threadfence();
      data = in[0];  // there
      atomicExch(&flag, 1);
    } else if (t == 0) {
      while (atomicAdd(&flag, 0) == 0) {}
      *out = data;  // here
    })",
               {.blocks = 2}, "__device__ int data, flag;");
}

TEST(Race, AThreadThatHasSeenAllArrivalsMayResetTheirCounter) {
  expect_clean(R"(
    if (t == 0) atomicAdd(out, 1);
    if (t == 0 && blockIdx.x == 0) {
      for (int seen = 0; seen < gridDim.x;) {
        asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(seen) : "l"(out) : "memory");
      }
      *out = 0;
    })",
               {.blocks = 5, .zero_output = true}, 0);
}

TEST(OutOfBounds, PastTheEndOfTheInput) {
  const Fault fault = expect_fault(FaultKind::out_of_bounds, "out[t] = in[t];  // here",
                                   {.input = std::vector(30, 1), .outputs = 32});
  EXPECT_EQ(fault.address, "global in + 120");
  EXPECT_THAT(fault.message, HasSubstr("reads in[30], but in has 30 elements"));
  EXPECT_THAT(fault.threads, ElementsAre(ThreadId{0, 30}));
  EXPECT_EQ(fault.occurrences, 2);
}

TEST(OutOfBounds, FromOneSharedArrayTowardsAnother) {
  const Fault fault = expect_fault(FaultKind::out_of_bounds, R"(
    __shared__ int first[32], second[32];
    first[t] = second[t] = in[t];
    __syncthreads();
    out[t] = first[t] + second[t - 1];  // here
  )",
                                   {.outputs = 32});
  EXPECT_EQ(fault.address, "shared second - 4");
  EXPECT_THAT(fault.message, HasSubstr("reads second[-1], but shared second has 32 elements"));
}

TEST(OutOfBounds, DynamicSharedMemoryHasTheSizeOfTheLaunch) {
  expect_fault(FaultKind::out_of_bounds, "extern __shared__ int s[];\ns[t] = 1;  // here",
               {.shared_bytes = 64});
}

TEST(OutOfBounds, ANullPointer) {
  const Fault fault =
      expect_fault(FaultKind::out_of_bounds, "*out = *(int*)(size_t)(n - 32);  // here");
  EXPECT_EQ(fault.address, "address 0x0");
}

TEST(Misaligned, AVectorLoadOneElementOff) {
  const std::string body = R"(
    if (t == 0) {
      const int4 v = *(const int4*)in;  // here
      *out = v.x + v.y + v.z + v.w;
    })";
  expect_clean(body, {}, 10);
  EXPECT_THAT(expect_fault(FaultKind::misaligned, body, {.input_skew = 4}).message,
              HasSubstr("4 past a multiple of 16"));
}

constexpr std::string_view half_filled = R"(
    __shared__ int s[32];
    if (t < n / 2) s[t] = in[t];
    __syncthreads();
    const int v = ((volatile int*)s)[t];  // here
)";

TEST(Uninitialized, ReachesTheResult) {
  const Fault fault =
      expect_fault(FaultKind::uninitialized, std::string(half_filled) + "atomicAdd(out, v * 3);",
                   {.zero_output = true});
  EXPECT_EQ(fault.address, "shared s + 124");
  EXPECT_THAT(fault.message, HasSubstr("reaches the result"));
}

TEST(Uninitialized, DecidesABranchOrAnAddress) {
  const LaunchSetup setup{.outputs = 32, .zero_output = true};
  EXPECT_THAT(expect_fault(FaultKind::uninitialized,
                           std::string(half_filled) + "if (v > 3) out[t] = 1;  // there", setup)
                  .message,
              HasSubstr("decides a branch"));
  EXPECT_THAT(expect_fault(FaultKind::uninitialized,
                           std::string(half_filled) + "out[t] = in[v];  // there", setup)
                  .message,
              HasSubstr("decides an address"));
}

TEST(Uninitialized, IsNoFaultIfItIsDiscarded) {
  expect_clean(std::string(half_filled) + "*out = __reduce_add_sync(~0u, t < n / 2 ? v : 0);", {},
               136);
}

TEST(Uninitialized, PaddingBesideAValueDoesNotSpoilIt) {
  expect_clean(R"(
    __shared__ long long s;
    if (t == 0) *(volatile int*)&s = in[6];
    __syncthreads();
    *out = __shfl_sync(~0u, *(volatile long long*)&s, 1) & 0xffff;
  )",
               {}, 7);
}

TEST(Uninitialized, AnOutputThatWasNotZeroedOrNotWritten) {
  expect_fault(FaultKind::uninitialized, "atomicAdd(out, in[t]);  // here");
  EXPECT_EQ(run_body("").trace.faults.at(0).message, "No thread writes the result.");
}

TEST(DivergentBarrier, ThreadsThatHaveExitedDoNotHoldItUp) {
  const Outcome outcome = run_body(R"(
    __shared__ int s[64];
    s[t] = in[t];
    __syncthreads();
    for (int d = n / 2; d > 0; d /= 2) {
      if (t < d) {
        s[t] += s[t + d];
        __syncthreads();
      }
    }
    if (t == 0) *out = s[0];
  )",
                                   {.threads = 64});
  EXPECT_THAT(outcome.trace.faults, testing::IsEmpty());
  EXPECT_THAT(outcome.out, ElementsAre(2080));
  EXPECT_THAT(outcome.trace.notes, ElementsAre(HasSubstr("not portable")));
}

TEST(DivergentBarrier, TwoDifferentBarriers) {
  expect_fault(FaultKind::divergent_barrier, R"(
    if (t < 32) {
      out[t] = 1;
      __syncthreads();  // here
      out[t] += in[t];
    } else {
      out[t] = __syncthreads_count(1);  // there
    })",
               {.threads = 64, .outputs = 64});
}

TEST(BadShuffle, TheMaskNamesLanesThatWaitElsewhere) {
  expect_fault(FaultKind::bad_shuffle, R"(
    int v = in[t];
    if (t < 16)
      v += __shfl_down_sync(~0u, v, 8);  // here
    __syncthreads();  // there
    out[t] = v;
  )",
               {.outputs = 32});
}

TEST(BadShuffle, TheMaskLeavesOutALaneThatTakesPart) {
  expect_fault(FaultKind::bad_shuffle, "out[t] = __shfl_sync(0xffff, in[t], 0);  // here",
               {.outputs = 32});
}

TEST(BadShuffle, AValueFromAnAbsentLaneMattersOnlyIfItIsUsed) {
  const auto sum_of_20 = [](std::string_view addend) {
    return R"(
      int v = in[t];
      for (int d = 16; d > 0; d /= 2) {
        const int other = __shfl_down_sync(~0u, v, d);  // here
        v += )" +
           std::string(addend) + "; } if (t == 0) *out = v;";
  };
  expect_clean(sum_of_20("t + d < n ? other : 0"), {.threads = 20}, 210);
  expect_fault(FaultKind::bad_shuffle, sum_of_20("other"), {.threads = 20});
}

TEST(StepLimit, ALoopThatNeverEnds) {
  expect_fault(FaultKind::step_limit, R"(
    int v = 0;
    for (unsigned d = n; d != 1; d += 2) v += in[d % 32];  // here
    *out = v;
  )");
}

TEST(StepLimit, ALoopThatIsEnteredInItsMiddle) {
  const Trace trace =
      run_ptx(ptx_kernel("bra MIDDLE; TOP: mov.u32 %r0, 1; MIDDLE: mov.u32 %r1, 2; bra TOP;"))
          .trace;
  EXPECT_EQ(trace.faults.at(0).kind, FaultKind::step_limit);
}

TEST(StepLimit, ASpinThatNobodyEnds) {
  expect_fault(FaultKind::step_limit, "while (atomicAdd(out, 0) == 0) {}  // here",
               {.blocks = 3, .zero_output = true});
}

TEST(Trap, EndsTheLaunch) {
  const Fault fault =
      expect_fault(FaultKind::trap, "*out = 1;\nif (in[t] == 7) __trap();  // here");
  EXPECT_THAT(fault.threads, ElementsAre(ThreadId{0, 6}));
}

}  // namespace
}  // namespace wf
