#include "tests/support/counters.hpp"

#include <cmath>

namespace wf::test {

Measurement counted_point(const std::string& kernel, uint64_t n, double seconds,
                          const Counters& changes) {
  using enum Metric;
  const Timing timing(std::vector<int64_t>(20, std::llround(seconds * 1e9)));
  Measurement m{.point = {{.n = n}, kernel},
                .device_time = timing,
                .call_time = timing,
                .peak_gb_s = 1000,
                .counters = changes};
  const auto elements = static_cast<double>(n);
  m.counters.insert({{dram_load, 20},
                     {l2_load, 15},
                     {l1_load, 10},
                     {shared_load, 1},
                     {issue_load, 10},
                     {atomic_load, 0},
                     {sm_active, 95},
                     {achieved_occupancy, 90},
                     {active_lanes, 32},
                     {dram_bytes, 4 * elements},
                     {instructions, elements},
                     {shared_wavefronts, elements / 2},
                     {bank_conflicts, elements / 128}});
  for (const StallReason& reason : stall_reasons()) {
    m.counters.emplace(reason.share, reason.share == long_scoreboard ? 30 : 3);
  }
  return m;
}

Run counted_ladder() {
  using enum Metric;
  Run run{.date = "2031-05-17T09:30:00Z",
          .gpu = GpuInfo{.name = "Made-up 1000", .peak_gb_s = 1000}};
  for (const char* kernel :
       {"divergent-shared", "strided-shared", "sequential-shared", "shuffle"}) {
    run.points.push_back(counted_point(kernel, 1024, 5e-6, {{sm_active, 30}, {dram_load, 0.1}}));
  }
  constexpr uint64_t n = 1 << 26;
  run.points.insert(
      run.points.end(),
      {counted_point("divergent-shared", n, 2e-3,
                     {{issue_load, 73}, {active_lanes, 24.5}, {instructions, 4e8}}),
       counted_point("strided-shared", n, 1.5e-3,
                     {{l1_load, 76},
                      {shared_load, 55},
                      {bank_conflicts, 28e6},
                      {shared_wavefronts, 56e6},
                      {mio_throttle, 20}}),
       counted_point("sequential-shared", n, 1e-3, {{shared_load, 30}, {barrier, 40}}),
       counted_point("shuffle", n, 0.3e-3, {{dram_load, 90}}), counted_point("cub", n, 0.3e-3)});
  run.points.back().counters.clear();
  return run;
}

std::string bottleneck_source() {
  return R"(
enum { nothing, conflicts, arithmetic, barriers };

// Gives x back, after a chain of dependent instructions that the compiler cannot remove.
template <int Rounds>
__device__ int busy(int x) {
  unsigned u = x;
#pragma unroll
  for (int k = 0; k < Rounds; ++k) u = u * 2654435761u ^ k;
#pragma unroll
  for (int k = Rounds - 1; k >= 0; --k) {
    asm volatile("xor.b32 %0, %0, %1;" : "+r"(u) : "r"(k));
    u *= 244002641u;
  }
  return u;
}

__global__ void reduce(const int* in, int* out, int n) {
  int sum = 0;
#pragma unroll 1
  for (int first = blockIdx.x * blockDim.x; first < n; first += gridDim.x * blockDim.x) {
    const int i = first + threadIdx.x;
    int x = i < n ? in[i] : 0;
    if constexpr (WORK == conflicts) {
      __shared__ volatile int one_bank[32 * 256];
      one_bank[32 * threadIdx.x] = x;
      x = one_bank[32 * threadIdx.x];
    } else if constexpr (WORK == arithmetic) {
      x = busy<32>(x);
    } else if constexpr (WORK == barriers) {
      // One warp works while the others wait.
      if (threadIdx.x < 32) x = busy<128>(x);
      __syncthreads();
    }
    sum += x;
  }
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}
)";
}

std::vector<Bottleneck> bottlenecks() {
  const std::string source = "--source bottleneck.cu --sizes 2^26 -D WORK=";
  return {{LimitedBy::launch, "--kernel shuffle --sizes 2^10"},
          {LimitedBy::memory_bandwidth, "--kernel shuffle --sizes 2^28"},
          // Blocks of one warp leave an SM half empty, and each thread has one load in flight.
          {LimitedBy::memory_latency, source + "nothing --block 32"},
          {LimitedBy::shared_memory, source + "conflicts --block 256"},
          {LimitedBy::instructions, source + "arithmetic --block 256"},
          {LimitedBy::barriers, source + "barriers --block 1024"},
          {LimitedBy::atomics, "--kernel atomic-each --sizes 2^22"},
          {LimitedBy::bus, "--kernel shuffle --sizes 2^24 --memory pinned"},
          {LimitedBy::bus, "--kernel shuffle --sizes 2^24 --memory mapped"}};
}

}  // namespace wf::test
