#include "tests/support/kernel_shapes.hpp"

#include <stdexcept>

namespace wf::test {
namespace {

constexpr const char* plain = R"(__global__ void total(const float* in, float* out, int n) {
  extern __shared__ float s[];
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x + t;
  s[t] = i < n ? in[i] : 0;
  for (unsigned d = blockDim.x / 2; d > 0; d /= 2) {
    __syncthreads();
    if (t < d) s[t] += s[t + d];
  }
  if (t == 0) out[blockIdx.x] = s[0];
}
)";

constexpr const char* no_length = R"(
__global__ void least(float* in, float* out) {
  extern __shared__ float s[];
  const int t = threadIdx.x;
  s[t] = fminf(in[2 * blockIdx.x * blockDim.x + t], in[(2 * blockIdx.x + 1) * blockDim.x + t]);
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    __syncthreads();
    if (t < d) s[t] = fminf(s[t], s[t + d]);
  }
  if (t == 0) out[blockIdx.x] = s[0];
})";

constexpr const char* in_its_input = R"(
#define BLOCK_DIM (128)
__global__ void fold(int* data, int* out) {
  int* mine = data + 2 * BLOCK_DIM * blockIdx.x;
  for (int d = BLOCK_DIM; d > 0; d /= 2) {
    if (threadIdx.x < d) mine[threadIdx.x] += mine[threadIdx.x + d];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = mine[0];
})";

constexpr const char* templated = R"(
template <class T> struct Shared {
  __device__ operator T*() { extern __shared__ int raw[]; return (T*)raw; }
};
template <typename T, unsigned int blockSize, bool whole>
__global__ void reduce(T* in, T* out, unsigned int n) {
  T* s = Shared<T>();
  T sum = 0;
  for (unsigned i = 2 * blockIdx.x * blockSize + threadIdx.x; i < n; i += 2 * blockSize * gridDim.x) {
    sum += in[i];
    if (whole || i + blockSize < n) sum += in[i + blockSize];
  }
  s[threadIdx.x] = sum;
  for (unsigned d = blockSize / 2; d > 0; d /= 2) {
    __syncthreads();
    if (threadIdx.x < d) s[threadIdx.x] += s[threadIdx.x + d];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
})";

constexpr const char* atomic = R"(
namespace mine {
__global__ void __launch_bounds__(1024) add(const int* __restrict__ in, int* out, size_t n) {
  int sum = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}
})";

constexpr const char* atomic_least = R"(
__global__ void least(int* out, const int* in, long long n) {
  const long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
  const int lane_least = __reduce_min_sync(~0u, i < n ? in[i] : INT_MAX);
  if (threadIdx.x % 32 == 0) atomicMin(out, lane_least);
})";

constexpr const char* whole_program = R"cu(#include <cuda_runtime.h>
#include <stdio.h>
#include <iostream>
#include <vector>
#include "helper_timer.h"
using namespace std;
using std::vector;

#define CHECK(call) do { if ((call) != cudaSuccess) { printf("} no\n"); exit(1); } } while (0)
#define ON_CARD __device__ __forceinline__
const int threadsPerBlock = 64, blocksPerGrid = 32;
constexpr int kItems = 4;
static vector<double> times = {1.0, 2.0};
__managed__ double results[16];
struct Timer { cudaEvent_t start; Timer() { cudaEventCreate(&start); } };

ON_CARD double plus(double a, double b) { return a + b; }
double sum(const vector<double>& v);  /* { */

__global__ void reduce(const double* in, double* out, uint32_t n) {
  __shared__ double s[threadsPerBlock];
  double sum = 0;
  for (uint k = 0; k < kItems; ++k) {
    const uint i = (blockIdx.x * kItems + k) * threadsPerBlock + threadIdx.x;
    sum = i < n ? plus(sum, in[i]) : sum;
  }
  s[threadIdx.x] = sum;
  for (int d = threadsPerBlock / 2; d > 0; d /= 2) {
    __syncthreads();
    if (threadIdx.x < d) s[threadIdx.x] += s[threadIdx.x + d];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}

template <class T> T reduce(const vector<T>& v) { return v.empty() ? T{} : v[0]; }
double sum(const vector<double>& v) { double s = 0; for (double x : v) s += x; return s; }
auto now() -> double { return 1'000.0; }

int main(int argc, char** argv) {
  double* in;
  CHECK(cudaMalloc(&in, 8));
  reduce<<<blocksPerGrid, threadsPerBlock>>>(in, results, 1);
  cout << R"(})" << '}' << endl;
}
)cu";

constexpr const char* with_cub = R"(
#include <cub/cub.cuh>
template <int BLOCK_THREADS = 128, int ITEMS_PER_THREAD = 3>
__global__ void by_cub(const int* in, int* out, int n) {
  using Block = cub::BlockReduce<int, BLOCK_THREADS>;
  __shared__ typename Block::TempStorage storage;
  int items[ITEMS_PER_THREAD];
  for (int k = 0; k < ITEMS_PER_THREAD; ++k) {
    const int i = (blockIdx.x * ITEMS_PER_THREAD + k) * BLOCK_THREADS + threadIdx.x;
    items[k] = i < n ? in[i] : 0;
  }
  const int sum = Block(storage).Sum(items);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
})";

constexpr const char* with_groups = R"(
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <limits>
namespace cg = cooperative_groups;
__global__ void most(const float* in, float* out, int n) {
  __shared__ float s[32];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = i < n ? in[i] : -std::numeric_limits<float>::infinity();
  const float y = cg::reduce(warp, x, cg::greater<float>());
  if (warp.thread_rank() == 0) s[warp.meta_group_rank()] = y;
  cg::this_thread_block().sync();
  if (threadIdx.x == 0) {
    for (int w = 1; w < warp.meta_group_size(); ++w) s[0] = fmaxf(s[0], s[w]);
    out[blockIdx.x] = s[0];
  }
}
void reduce(int) {}
)";

constexpr const char* one_block = R"(
extern "C" __global__ void alone(const long long in[], long long* out, unsigned long n) {
  long long sum = 0;
  for (unsigned long i = threadIdx.x; i < n; i += blockDim.x) sum += in[i];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (threadIdx.x == 0) *out = sum;
})";

constexpr const char* last_block = R"(
__device__ unsigned finished = 0;
__global__ void all_at_once(const int* in, volatile int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int sum = __reduce_add_sync(~0u, i < n ? in[i] : 0);
  if (threadIdx.x != 0) return;
  out[blockIdx.x] = sum;
  __threadfence();
  if (atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1) {
    __threadfence();
    int total = 0;
    for (int b = 0; b < gridDim.x; ++b) total += out[b];
    out[0] = total;
  }
}
#if 0
__global__ void older(int* in, int* out) {
#endif
int main() { all_at_once<<<4, 32>>>(nullptr, nullptr, 0); }
)";

constexpr const char* long_share = R"(
__global__ void runs(int* total, int* data, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 200;
  int sum = 0;
  for (int i = first; i < first + 200 && i < n; ++i) sum += data[i];
  atomicAdd(total, sum);
})";

std::string replaced(std::string text, std::string_view piece, std::string_view replacement) {
  if (text.find(piece) == std::string::npos) {
    throw std::logic_error("the kernel has no " + std::string(piece));
  }
  return text.replace(text.find(piece), piece.size(), replacement);
}

UserKernel of(std::string source, UserKernel options = {}) {
  options.file_name = options.id = "mine.cu";
  options.source = std::move(source);
  return options;
}

}  // namespace

UserKernel plain_kernel(std::string_view piece, std::string_view replacement) {
  return of(replaced(plain, piece, replacement));
}

std::vector<KernelShape> kernel_shapes() {
  const std::string widening =
      replaced(replaced(plain, "float* out", "double* out"), "float s[]", "double s[]");
  const std::string two_arrays = replaced(plain, "  for (", "  s[blockDim.x + t] = 0;\n  for (");
  const std::string in_header = "#include <string>\nstd::string name() { return {}; }\n";
  return {
      {"DynamicShared",
       of(plain),
       {},
       "total(in, out, n) on f32, in blocks of 256, with 1 element per thread, 1024 bytes of "
       "dynamic"},
      {"StaticShared",
       plain_kernel("extern __shared__ float s[]", "__shared__ float s[256]"),
       {},
       "no dynamic shared memory"},
      {"MoreShared", of(two_arrays, {.shared_bytes = 65536}), {}, "65536 bytes"},
      {"NoConstAndAWideLength",
       plain_kernel("const float* in, float* out, int n",
                    "float* in, float* out, unsigned long long n"),
       {.block = 64},
       "blocks of 64"},
      {"AShortLength", plain_kernel("int n", "short n"), {}, "1 element per thread"},
      {"NoLength", of(no_length), {.op = Op::min, .block = 32}, "2 elements per thread"},
      {"ItemsGiven",
       of(no_length, {.items_per_thread = 2}),
       {.op = Op::min},
       "padded with the identity"},
      {"InItsInput", of(in_its_input), {}, "on i32, in blocks of 128 (from BLOCK_DIM)"},
      {"TemplateGiven",
       of(templated, {.entry = "reduce<double, 128, false>"}),
       {},
       "on f64, in blocks of 128 (from blockSize)"},
      {"TemplateGuessed",
       of(templated),
       {.type = Type::i64},
       "reduce<long long, 256, false>(in, out, n)"},
      {"GridGiven", of(templated, {.grid = 5}), {}, "a grid of 5"},
      {"AtomicGiven", of(atomic, {.grid = 40, .output = Output::atomic}), {}, "an atomic result"},
      {"AtomicGuessed",
       of(atomic),
       {},
       "a grid-stride loop in as many blocks as can be resident, no dynamic shared memory and an "
       "atomic"},
      {"AtomicMinimumWithOutFirst", of(atomic_least), {.op = Op::min}, "least(out, in, n)"},
      {"WideOutput", of(widening), {}, "with a wide sum"},
      {"AWholeProgram", of(whole_program), {}, "Host code is left out: reduce, sum, now, main."},
      {"InAHeader",
       of("#include \"k.cuh\"\nint main() {}\n", {.headers = {{"k.cuh", in_header + plain}}}),
       {},
       "total(in, out, n)"},
      {"OneOfSeveral", of(std::string(plain) + no_length, {.entry = "total"}), {}, "total(in"},
      {"BlockReduce", of(with_cub), {}, "by_cub<128>(in, out, n) on i32, in blocks of 128"},
      {"CooperativeGroups", of(with_groups), {.op = Op::max}, "most(in, out, n)"},
      {"BlockSizeBesideBlockDim",
       of(replaced(templated, "2 * blockIdx.x * blockSize", "2 * blockIdx.x * blockDim.x"),
          {.entry = "reduce<int, 64, false>"}),
       {},
       "in blocks of 64 (from blockSize)"},
      {"BlockSizeInAHeader",
       of("#include \"c.h\"\n" +
              replaced(plain, "extern __shared__ float s[]", "__shared__ float s[DIM]"),
          {.headers = {{"c.h", "#define BLOCK_NUM 32\n#define DIM 128\n"}}}),
       {},
       "in blocks of 128 (from DIM)"},
      {"WholeBlocksPadded",
       of(replaced(templated, "whole || i + blockSize < n", "true"), {.padded = true}),
       {},
       "Its input is padded"},
      {"LastBlock",
       of(last_block),
       {},
       "in blocks of 32 (from its launch), with 1 element per thread, no dynamic shared memory and "
       "partial results that the last"},
      {"ALongShareWithOutFirst",
       of(long_share),
       {.block = 32},
       "runs(out, in, n) on i32, in blocks of 32, with 200 elements"},
      {"WithPrintfAndStandardNames",
       of("#include <cmath>\n" +
          replaced(plain, "  for (",
                   "  if (i == 0) printf(\"%f\", std::fmin(s[0], HUGE_VALF));\n  for (")),
       {},
       "total(in"},
      {"OneBlockAndACName",
       of(one_block),
       {.block = 32},
       "on i64, in blocks of 32, with a grid of 1"},
  };
}

}  // namespace wf::test
