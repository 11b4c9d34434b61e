// Parameters of users' kernels that are neither the input, the output nor the length.
#include <gmock/gmock.h>

#include "tests/support/kernel_files.hpp"

namespace wf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(UserParameters, AFaultAfterAStructureKeepsItsLine) {
  EXPECT_THAT(on_source(R"(struct Job { const int* in; int* out; int n; };
  __global__ void k(Job  // all that it needs
                        job) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= job.n) atomicAdd(job.out, job.in[i]);
  })")
                  .err,
              HasSubstr("k.cu:5: error: out-of-bounds"));
}

TEST(UserParameters, AMemberTakesItsValueFromAnOption) {
  const std::string source =
      "struct Scale { float by, offset; };" +
      each_element("__global__ void k(const float* in, float* out, int n, Scale s)",
                   "atomicAdd(out, in[i] * s.by);");
  EXPECT_EQ(on_source(source, "--block 32 --arg s_by=1").status, 0);
  EXPECT_EQ(on_source(source, "--block 32 --arg s_by=3").status, 1);
}

TEST(UserParameters, AnOptionPassesAPointerInPlaceOfAClass) {
  const std::string source =
      "class View { int* p; public: __device__ int operator[](int i) { return p[i]; } };" +
      each_element("__global__ void k(View in, int* out, int n)", "atomicAdd(out, in[i]);");
  EXPECT_THAT(on_source(source).err, HasSubstr("--arg 'NAME=float*'"));
  EXPECT_THAT(on_source(source, "--block 32 --arg 'in=const int*'").err,
              AllOf(HasSubstr("with in as a const int*"), HasSubstr("is right, with")));
}

TEST(UserParameters, AStructureWithAConstructorIsRefused) {
  const auto printed = on_source(
      "struct View { __device__ View(int* p) : data(p) {} int* data; };" +
      each_element("__global__ void k(View in, int* out, int n)", "atomicAdd(out, in.data[i]);"));
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, HasSubstr("not (View, int*, int)"));
}

TEST(UserParameters, AnArrayThatADeviceFunctionReadsTooIsRefusedAndNotAccused) {
  const auto printed = on_source(R"(__device__ int data[64], sum;
  __device__ int second_half() { return data[32 + threadIdx.x]; }
  __global__ void k() { atomicAdd(&sum, data[threadIdx.x] + second_half()); })",
                                 "--block 32");
  EXPECT_EQ(printed.status, 2) << printed.err;
}

TEST(UserParameters, AnOptionChoosesTheFunctionOfAPointer) {
  EXPECT_THAT(on_file("warpfold check", "function_pointer", "--arg combine=smaller").err,
              AllOf(HasSubstr("It seems to find the min"), HasSubstr("is right, with")));
  const auto printed = on_file("warpfold check", "function_pointer", "--arg combine=least");
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, HasSubstr("'least' is no __device__ function"));
}

TEST(UserParameters, TheLaunchGivesTheFunctionOfAPointer) {
  EXPECT_THAT(on_source("__device__ int add(int a, int b) { return a + b; }"
                        "__device__ int first(int a, int) { return a; }" +
                        each_element(
                            "__global__ void k(const int* in, int* out, int n, int (*f)(int, int))",
                            "atomicAdd(out, f(in[i], 1));") +
                        "void go(int* a, int* b, int n) { k<<<n, 32>>>(a, b, n, first); }")
                  .err,
              AllOf(HasSubstr("It calls first directly"), HasSubstr("is right, with")));
}

TEST(UserParameters, AnOptionalPointerMayBeNull) {
  const std::string kernel =
      each_element("__global__ void k(const int* in, int* out, int n, const int* weights)",
                   "atomicAdd(out, weights ? weights[i] * in[i] : in[i]);");
  EXPECT_THAT(on_source(kernel, "--block 32").err, HasSubstr("--arg NAME=nullptr"));
  EXPECT_EQ(on_source(kernel, "--block 32 --arg weights=nullptr").status, 0);
  EXPECT_THAT(
      on_source(kernel + "void go(int* a, int* b, int n) { k<<<n, 32>>>(a, b, n, NULL); }").err,
      AllOf(HasSubstr("k(in, out, n, nullptr)"), HasSubstr("is right, with")));
}

TEST(UserParameters, AnOptionMayBeAnExpressionOfTheLength) {
  const auto with_guard = [](const std::string& guard, const std::string& options) {
    return on_source(
        "__global__ void k(const int* in, int* out, int size, int top) {"
        "  const int i = blockIdx.x * blockDim.x + threadIdx.x;"
        "  if (" +
            guard + ") atomicAdd(out, in[i]); }",
        "--block 32 " + options);
  };
  EXPECT_THAT(with_guard("i <= top", "").err, HasSubstr("an expression such as n-1"));
  EXPECT_THAT(with_guard("i <= top", "--arg top=n-1").err,
              AllOf(HasSubstr("only with top = n-1"), HasSubstr("is right, with")));
  EXPECT_EQ(with_guard("i < top", "--arg top=n-1").status, 1);
  EXPECT_EQ(with_guard("i <= top", "--arg top=n-").status, 2);
}

TEST(UserParameters, AnOptionGivesTheElementsOfASecondArray) {
  const std::string source =
      each_element("__global__ void k(const int* in, const int* index, int* out, int n)",
                   "atomicAdd(out, in[index[i]]);");
  EXPECT_THAT(on_source(source, "--block 32").err, HasSubstr("as in --arg 'weights[i]=1'"));
  EXPECT_THAT(on_source(source, "--block 32 --arg 'index[i]=i'").err,
              AllOf(HasSubstr("only with index[i] = i"), HasSubstr("is right, with")));
  EXPECT_EQ(on_source(source, "--block 32 --arg 'index[i]=n-1-i'").status, 0);
  EXPECT_EQ(on_source(source, "--block 32 --arg 'index[i]=i/2'").status, 1);
  EXPECT_THAT(on_source(source, "--arg 'index[i]='").err, HasSubstr("is not a valid value"));
}

TEST(UserParameters, AnOptionForOneKernelLeavesItsNeighbourAsItIs) {
  const std::string faulty =
      each_element("__global__ void faulty(const int* in, int* out, int n)", "*out += in[i];");
  for (const auto& [head, term, option] :
       {std::tuple("(const int2* in, int* out, int n)", "(*(in + i)).x", "in=.x"),
        std::tuple("(const int* data, const int* in, int* out, int n)", "data[i] * in[i]",
                   "'in[i]=1'")}) {
    const auto printed =
        on_source(faulty + each_element("__global__ void k" + std::string(head),
                                        "atomicAdd(out, " + std::string(term) + ");"),
                  "--block 32 --arg " + std::string(option));
    EXPECT_THAT(printed.err,
                AllOf(HasSubstr("faulty is wrong"), HasSubstr("k.cu:k is right, with")));
  }
}

TEST(UserParameters, AnOptionIsOneValue) {
  const std::string source =
      each_element("__global__ void k(const float* in, float* out, int n, float limit)",
                   "atomicAdd(out, fminf(in[i], limit));");
  EXPECT_EQ(on_source(source, "--block 32 --arg limit=FLT_MAX").status, 0);
  EXPECT_THAT(on_source(source, "--arg limit=huge").err, HasSubstr("the cause may be --arg"));
  for (const std::string value : {"2^20", "1,5", ""}) {
    EXPECT_THAT(on_source(source, "--arg limit=" + value).err,
                HasSubstr("is not a valid value for limit"));
  }
}

TEST(UserParameters, KeysThatAnOptionGivesMakeRows) {
  EXPECT_THAT(
      on_source(each_element("__global__ void k(const int* in, const int* keys, int* out, int n)",
                             "atomicAdd(&out[keys[i]], in[i]);"),
                "--block 32 --grid 3 --arg n=96 --arg 'keys[i]=i/8'")
          .err,
      HasSubstr("is right for the rows of 12x8"));
}

TEST(UserParameters, AnOptionChoosesTheMemberOfAStructureToReduce) {
  const std::string source =
      "struct Body { int id; float mass; double x; };" +
      each_element("__global__ void k(const Body* bodies, float* out, int n)",
                   "atomicAdd(out, bodies[i].mass);");
  EXPECT_THAT(on_source(source, "--block 32").err, HasSubstr("--arg bodies=.MEMBER"));
  EXPECT_EQ(on_source(source, "--block 32 --arg bodies=.mass").status, 0);
  EXPECT_EQ(on_source(source, "--block 32 --arg bodies=.weight").status, 2);
}

TEST(UserParameters, AnOptionBuildsStructuresFromTheInput) {
  const std::string source =
      "class Pair { float a, b; public: __device__ Pair(float x, float y) : a(x), b(y) {}"
      "  __device__ float sum() const { return a + b; } };" +
      each_element("__global__ void k(const Pair* pairs, float* out, int n)",
                   "atomicAdd(out, pairs[i].sum());");
  EXPECT_EQ(on_source(source, "--block 32 --arg 'pairs[i]=Pair{0, in[i]}'").status, 0);
  EXPECT_EQ(on_source(source, "--block 32 --arg 'pairs[i]=Pair(in[i], in[i])'").status, 1);
  EXPECT_THAT(on_source(source, "--arg pairs=.a.x").err, HasSubstr("is not one member"));
}

TEST(UserParameters, AnOptionChoosesOneNumberOfAResult) {
  const std::string stored = R"(struct Statistics { int count, sum, top; };
  __global__ void k(const int* in, Statistics* out, int n) {
    Statistics s{0, 0, 0};
    for (int i = blockIdx.x * 32; i < min(n, blockIdx.x * 32 + 32); ++i) s = {s.count + 1, s.sum + in[i], max(s.top, in[i])};
    if (threadIdx.x == 0) out[blockIdx.x] = s;
  })";
  EXPECT_THAT(on_source(stored, "--block 32").err, HasSubstr("--arg 'NAME=out[1]'"));
  EXPECT_EQ(on_source(stored, "--block 32 --arg 'out=out[1]'").status, 0);
  EXPECT_THAT(on_source(stored, "--block 32 --arg 'out=out[2]'").err,
              AllOf(HasSubstr("find the max"), HasSubstr("is wrong at length 1"),
                    HasSubstr("out[2] is read as int")));
  for (const std::string index : {"3", "x"}) {
    EXPECT_EQ(on_source(stored, "--block 32 --arg 'out=out[" + index + "]'").status, 2);
  }
  EXPECT_THAT(on_file("warpfold check", "updates_a_structure").err,
              HasSubstr("--arg 'range=out[0]'"));
  EXPECT_EQ(on_file("warpfold check", "updates_a_structure", "--arg 'range=out[0]'").status, 0);
}

TEST(UserParameters, AnOptionChoosesTheOutput) {
  const std::string source =
      each_element("__global__ void k(const int* in, int* total, int* top, int n)",
                   "{ atomicAdd(total, in[i]); atomicMax(top, in[i]); }");
  EXPECT_THAT(on_source(source, "--block 32").err, HasSubstr("k(in, out, scratch, n)"));
  EXPECT_THAT(on_source(source, "--block 32 --arg top=out").err,
              AllOf(HasSubstr("k(in, scratch, out, n)"), HasSubstr("find the max"),
                    HasSubstr("is right, with")));
  const std::string astray =
      each_element("__global__ void k(int* data, int n)", "atomicAdd(data + 1, data[i]);");
  EXPECT_THAT(on_source(astray, "--block 32").err, HasSubstr("give --arg data=out"));
  EXPECT_EQ(on_source(astray, "--block 32 --arg data=out").status, 1);
}

TEST(UserParameters, AKernelInPlaceMayStartFromAValue) {
  EXPECT_THAT(on_source(R"(__global__ void k(int* data, int n, int* start) {
    int sum = *start;
    for (int i = 0; i < n; ++i) sum += data[i];
    data[0] = sum;
  })")
                  .err,
              AllOf(HasSubstr("k(in, n, scratch)"), HasSubstr("is right, with")));
}

/// A tree that begins at a power of two below the block size.
std::string folded_tree(const std::string& head, const std::string& start) {
  return head + " { const int t = threadIdx.x, start = " + start + R"(;
    __shared__ int s[64];
    s[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    if (t >= start) s[t - start] += s[t];
    for (int d = start / 2; d > 0; d /= 2) { __syncthreads(); if (t < d) s[t] += s[t + d]; }
    if (t == 0) out[blockIdx.x] = s[0];
  })";
}

TEST(UserParameters, ANumberThatComesFromTheBlockSizeIsNoLength) {
  for (const std::string name : {"pow2", "tree_threads"}) {
    const auto printed = on_source(
        folded_tree("__global__ void k(const int* in, int* out, int " + name + ")", name) +
        "void go(int* a, int* b) { int p = 1; while (2 * p <= 48) p *= 2; k<<<4, 48>>>(a, b, p); "
        "}");
    EXPECT_THAT(printed.err, AllOf(HasSubstr("k(in, out, 32)"), HasSubstr("is right if padded")));
  }
}

TEST(UserParameters, AConstantThatTheHostSetsIsAParameter) {
  const std::string source =
      "__constant__ int n;" +
      each_element("__global__ void k(const int* in, int* out)", "atomicAdd(out, in[i]);") +
      "void go(int* a, int* b, int size) { cudaMemcpyToSymbol(n, &size, 4); k<<<size, 32>>>(a, b); "
      "}";
  EXPECT_THAT(on_source(source).err,
              AllOf(HasSubstr("k(in, out, n)"), HasSubstr("is right, with no fault")));
}

TEST(UserParameters, AConstantGetsTheValueThatTheHostCopies) {
  const auto scaled = [](const std::string& by) {
    return on_source("__constant__ int scale;" +
                     each_element("__global__ void k(const int* in, int* out, int n)",
                                  "atomicAdd(out, scale * in[i]);") +
                     "void go(int* a, int n) { int by = " + by +
                     "; cudaMemcpyToSymbol(scale, &by, 4); k<<<n, 32>>>(a, a, n); }");
  };
  EXPECT_EQ(scaled("1").status, 0);
  EXPECT_THAT(scaled("2").err, HasSubstr("expected 3, got 6"));
}

TEST(UserParameters, AFractionInTheHostCodeIsNotRoundedDownToZero) {
  const std::string statement = "atomicAdd(out, scale * in[i]);";
  const std::string host = "void go(float* a, int n) { float by = 1.0f / 2; ";
  for (const std::string& source :
       {"__constant__ float scale;" +
            each_element("__global__ void k(const float* in, float* out, int n)", statement) +
            host + "cudaMemcpyToSymbol(scale, &by, 4); k<<<n, 32>>>(a, a, n); }",
        each_element("__global__ void k(const float* in, float* out, int n, float scale)",
                     statement) +
            host + "k<<<n, 32>>>(a, a, n, by); }"}) {
    EXPECT_THAT(on_source(source).err, HasSubstr("checked only with scale=1"));
  }
}

TEST(UserParameters, AnOutputIsLongOnlyIfTheHostOrAnOptionSaysSo) {
  const auto with_output = [](const std::string& bytes, const std::string& options = "") {
    return on_source(R"(__global__ void k(const int* in, int* out, int n) {
      const int first = blockIdx.x * blockDim.x;
      int sum = 0;
      for (int i = first; i < min(n, first + 4); ++i) sum += in[i];
      if (threadIdx.x == 0) out[first] = sum;
    }
    void go(int* a, int* b, int n) { cudaMalloc(&a, 4 * n); cudaMalloc((void**)&b, )" +
                         bytes + "); k<<<(n + 3) / 4, 4>>>(a, b, n); }",
                     "--entry k " + options);
  };
  EXPECT_EQ(with_output("4 * n").status, 0);
  EXPECT_THAT(with_output("n").err,
              AllOf(HasSubstr("out-of-bounds"), HasSubstr("give --arg out=n")));
  EXPECT_EQ(with_output("n", "--arg out=n").status, 0);
}

TEST(UserParameters, TheStepsOfATreeAreNoLength) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int steps) {
    int x = in[threadIdx.x];
    for (int step = 0; step < steps; ++step) x += __shfl_down_sync(~0U, x, 1 << step);
    if (threadIdx.x == 0) *out = x;
  })",
                        "--block 32")
                  .err,
              AllOf(HasSubstr("k(in, out, 5)"), HasSubstr("is right up to 32")));
}

TEST(UserParameters, TheNumberOfWarpsIsNoLength) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int len) {
    if (threadIdx.x < 32 * len) atomicAdd(out, in[blockIdx.x * blockDim.x + threadIdx.x]);
  }
  void go(int* a, int* b) { k<<<9, 64>>>(a, b, 64 / 32); })")
                  .err,
              AllOf(HasSubstr("k(in, out, 2)"), HasSubstr("is right if padded")));
}

TEST(UserParameters, ALengthForEachThreadIsOneShape) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int chunk) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int i = 0; i < chunk; ++i) sum += in[t * chunk + i];
    out[t] = sum;
  })",
                        "--block 64")
                  .err,
              HasSubstr("is right for the rows of"));
}

TEST(UserParameters, SharedMemoryForTheWholeInputLimitsItsLength) {
  EXPECT_THAT(on_source("extern __shared__ int s[];" +
                        each_element("__global__ void k(const int* in, int* out, int n)",
                                     "{ s[i] = in[i]; atomicAdd(out, s[i]); }") +
                        "void go(int* a, int* b) { k<<<3, 32, 96 * 4>>>(a, b, 96); }")
                  .err,
              AllOf(HasSubstr("is right up to 96 elements"), HasSubstr("otherwise out-of-bounds")));
}

TEST(UserParameters, SharedMemoryFromAnOptionLimitsTheLengthToo) {
  EXPECT_THAT(on_source("extern __shared__ int s[];" +
                            each_element("__global__ void k(const int* in, int* out, int n)",
                                         "{ s[i] = in[i]; atomicAdd(out, s[i]); }"),
                        "--block 32 --shared-bytes 1280")
                  .err,
              HasSubstr("is right up to 320 elements"));
}

TEST(UserParameters, TheCallerOfTheLaunchGivesTheBlockSize) {
  EXPECT_THAT(
      on_source(
          each_element("__global__ void k(const int* in, int* out, int n)",
                       "atomicAdd(out, in[i]);") +
          "void go(int* a, int n, int threads) { dim3 block(threads); k<<<n, block>>>(a, a, n); }"
          "int main() { const int size = 40; go(nullptr, 7, size); }")
          .err,
      HasSubstr("in blocks of 40 (from its launch)"));
}

TEST(UserParameters, AnIndexToStartFromIsNoLength) {
  EXPECT_THAT(on_source("__global__ void k(int first, const int* in, int* out) {"
                        "  atomicAdd(out, in[first + blockIdx.x * blockDim.x + threadIdx.x]); }",
                        "--block 32")
                  .err,
              AllOf(HasSubstr("k(0, in, out)"), HasSubstr("is right if padded")));
}

TEST(UserParameters, TheGridShowsThatALengthCountsElementsAndNotVectors) {
  const std::string kernel = each_element("__global__ void k(const int2* in, int* out, int n)",
                                          "atomicAdd(out, in[i].x + in[i].y);");
  const auto with_grid = [&](const std::string& grid) {
    return on_source(kernel + "void go(int2* a, int* b, int n) { k<<<" + grid +
                     ", 32>>>(a, b, n); }");
  };
  EXPECT_EQ(with_grid("(n + 31) / 32").status, 0);
  EXPECT_THAT(with_grid("(n + 63) / 64").err, HasSubstr("otherwise out-of-bounds"));
}

TEST(UserParameters, TemplatesThatDifferInTheirParametersAreEachChecked) {
  const std::string head = "__global__ void k(const T* in, T* out, int n)";
  EXPECT_THAT(
      on_source("template <class T>" + each_element(head, "atomicAdd(out, in[i]);") +
                "template <class T, int LAST>" +
                each_element(head, "atomicAdd(out, i < LAST ? in[i] : 0);") +
                "void go(int* a, int* b, int* c, int n) { k<<<n, 32>>>(a, b, n);"
                "  k<int, 40><<<n, 32>>>(a, c, n); }")
          .err,
      AllOf(HasSubstr("k.cu:k is right, with"), HasSubstr("k.cu:k<int,40> is wrong at length 41")));
}

}  // namespace
}  // namespace wf::test
