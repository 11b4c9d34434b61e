// Which kernels are taken for reductions, and of what kind.
#include <gmock/gmock.h>

#include "tests/support/kernel_files.hpp"

namespace wf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Recognition, AProgramsOnlyKernelIsNotAccusedIfItIsElementwise) {
  const std::string source =
      each_element("__global__ void reduce(int* to, const int* from, int n)", "to[i] += from[i];") +
      "void go(int* a, int* b, int n) { reduce<<<n, 32>>>(a, b, n); }";
  const auto printed = on_source(source);
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, HasSubstr("use --entry reduce"));
  EXPECT_EQ(on_source(source, "--entry reduce").status, 1);
}

TEST(Recognition, KernelsThatAreNoReductionsAreLeftOutWithTheReason) {
  const std::string usual = "(const int* in, int* out, int n)";
  for (const auto& [kernel, reason] : std::initializer_list<std::pair<std::string, std::string>>{
           {each_element("__global__ void k" + usual, "atomicAdd(out, in[i] * in[i]);"),
            "sum-squares"},
           {each_element("__global__ void k(const float* in, float* out, int n)",
                         "atomicAdd(out, in[i] / 12);"),
            "divides the sum by 12"},
           {each_element("__global__ void k(const float* in, float2* out, int n)",
                         "if (threadIdx.x == 0) out[blockIdx.x] = {1, in[i]};"),
            "has several results, and the first is none"},
           {"struct Point { float x, y, z; };" +
                each_element("__global__ void k(const Point* in, float* out, int n)",
                             "atomicAdd(out, in[i].x);"),
            "reads Point, and does not reduce that as an array of f32"},
           {"__global__ void last(const int* in, int* out, int n) { *out = in[n - 1]; }",
            "it reads no array"},
           {"__global__ void k(const int* in, int* out) { out[blockIdx.z] = *in; }"
            "void go(int* a) { k<<<dim3(2, 2, 2), 32>>>(a, a); }",
            "three dimensions"},
           {each_element("__global__ void reduce_abs(const float* in, float* out, int n)",
                         "atomicAdd(out, fabsf(in[i]));"),
            "its name has 'abs'"},
           {each_element("__global__ void histo" + usual, "atomicAdd(out, in[i] == 7);"),
            "its name has 'histo'"},
           {each_element("__global__ void k(const int* in, int* out, int* last, int n)",
                         "{ out[i] = in[i]; last[blockIdx.x] = 1; }"),
            "it writes as much as it reads"},
           {each_element("__global__ void k(const int* in, const int* more, int* out, int n)",
                         "atomicAdd(out, in[i] + (i % 2 ? more[i] : 0));"),
            "reads two arrays"},
           {"__global__ void k(const int* in, int* out, int rows, int cols) {"
            "  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + "
            "threadIdx.y;"
            "  if (x < cols && y < rows) out[x * rows + y] = in[y * cols + x]; }",
            "it writes a matrix"},
           {"__global__ void k(const int* in, int* out, int bins) {"
            "  for (int b = 0; b < bins; ++b) atomicOr(out + b, in[threadIdx.x * bins + b]); }"
            "void go(int* a, int* b, int n) { k<<<1, 32>>>(a, b, n); }",
            "a constant 32 elements for each result"},
       }) {
    const auto printed = on_source(atomic_sum() + kernel, "--block 32");
    EXPECT_EQ(printed.status, 0) << printed.err;
    EXPECT_THAT(printed.err, AllOf(HasSubstr("is left out"), HasSubstr(reason)));
  }
}

TEST(Recognition, AFaultyMaximumThatIsCheckedAsASumNamesTheOption) {
  EXPECT_THAT(on_source("__global__ void k(const int* in, int* out, int n) {"
                        "  *out = n > 1 && in[1] > in[0] ? in[1] : in[0];"
                        "  for (int i = 4; i < n; ++i) if (in[i] < *out / 9) *out = in[i]; }")
                  .err,
              HasSubstr("if it is meant for the minimum or maximum, see --op"));
}

TEST(Recognition, AKernelThatIsRefusedForTheTypeThatIsAskedForIsNamed) {
  const auto printed = on_source(
      atomic_sum() + each_element("__global__ void mean(const float* in, float* out, int n)",
                                  "atomicAdd(out, in[i]);"),
      "--block 32 --type i32");
  EXPECT_EQ(printed.status, 0);
  EXPECT_THAT(printed.err, HasSubstr("mean is left out: mean reads f32, not i32"));
}

TEST(Recognition, AReductionWhoseBugIsThatItWritesNoResultIsNotLeftOut) {
  const std::string head = "__global__ void reduce(const int* in, int* out, int n)";
  for (const std::string statement : {"if (in[i] == 99) *out = 0;", "atomicAdd(out + i, in[i]);"}) {
    EXPECT_EQ(on_source(atomic_sum() + each_element(head, statement), "--block 32").status, 1);
  }
}

TEST(Recognition, ACountOrAnIndexIsNoWrongSum) {
  const std::string head = "__global__ void reduce(const int* in, int* out, int n)";
  for (const char* statement :
       {"atomicAdd(out, in[i] != 0);", "atomicMax(out, in[i] == 0 ? i : 0);"}) {
    const auto printed = on_source(each_element(head, statement), "--block 32");
    EXPECT_EQ(printed.status, 2);
    EXPECT_THAT(printed.err, HasSubstr("seems to count elements or to find an index"));
    EXPECT_EQ(on_source(each_element(head, statement), "--block 32 --op sum").status, 1);
  }
  for (const char* statement : {"atomicAdd(out, 1);", "if (i > 0) atomicAdd(out, in[i]);"}) {
    EXPECT_EQ(
        on_source(atomic_sum() +
                      each_element(head, statement + std::string(" if (in[0] == 99) *out = 1;")),
                  "--block 32")
            .status,
        1);
  }
}

TEST(Recognition, APrintedNumberIsAResultOnlyIfThereIsNoOther) {
  const auto printing = [](const std::string& statements) {
    return on_source("__device__ int kept; __global__ void sum(int* in, int n) { int x = 0; " +
                         statements + " }",
                     "--block 1");
  };
  const std::string loop = "for (int i = 0; i < n; ++i) ";
  EXPECT_EQ(printing(loop + R"(x += in[i]; printf("%d", x);)").status, 0);
  EXPECT_EQ(printing(loop + R"(x += in[i]; std::printf("%d", x);)").status, 0);
  for (const char* other :
       {R"(x += in[i]; printf("%d of %d", x, n);)", R"(x = max(x, in[i]); printf("%d", x);)"}) {
    EXPECT_THAT(printing(loop + other).err, HasSubstr("do not add up to the sum")) << other;
  }
  EXPECT_THAT(printing(loop + R"({ x = in[i]; printf("%d", x); })").err,
              HasSubstr("prints as much as it reads"));
  for (const char* other : {R"(printf("%d", in[i]);)", R"(x += in[i]; printf("%d", x); in[0] = 7;)",
                            R"(x += in[i]; printf("%d", x); kept = 7;)"}) {
    const auto printed = printing(loop + other);
    EXPECT_NE(printed.status, 0) << other;
    EXPECT_THAT(printed.err, Not(HasSubstr("takes the place of its printf"))) << other;
  }
}

TEST(Recognition, AScanOrASumInTheFirstLaneIsNoAllReduce) {
  for (const std::string step : {"const int y = __shfl_up_sync(~0U, x, d); x += t >= d ? y : 0;",
                                 "x += __shfl_down_sync(~0U, x, d);"}) {
    EXPECT_THAT(on_source("__global__ void sums(const int* in, int* out) {"
                          "  const int t = threadIdx.x; int x = in[t];"
                          "  for (int d = 1; d < 32; d *= 2) {" +
                          step +
                          "} out[t] = x; }"
                          "void go(int* a, int* b) { sums<<<1, 32>>>(a, b); }")
                    .err,
                HasSubstr("it writes as much as it reads"));
  }
}

TEST(Recognition, AMeanIsNoWrongSumEvenIfItDropsElements) {
  EXPECT_THAT(on_source(each_element("__global__ void k(const float* in, float* out, int n)",
                                     "if (i % 2 == 0) atomicAdd(out, in[i] / 358);"),
                        "--block 32")
                  .err,
              HasSubstr("divides the sum by 358"));
}

TEST(Recognition, AMaximumThatStoresOnlyWhatIsGreaterHasAResult) {
  EXPECT_THAT(on_source(R"(__global__ void k(unsigned* data, unsigned n) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned half = n / 2; half > 0; half /= 2) {
      if (i < half && data[i + half] > data[i]) data[i] = data[i + half];
      __syncthreads();
    }
  }
  void go(unsigned* a, int n) { k<<<n / 32, 32>>>(a, n); })")
                  .err,
              AllOf(HasSubstr("find the max"), HasSubstr("is right for powers of two")));
}

TEST(Recognition, AFaultyKernelThatIsNamedMinIsCheckedAsThatUnlessItAdds) {
  const std::string head = "__global__ void find_min(const int* in, int* out, int n)";
  EXPECT_THAT(on_source(each_element(head, "if (in[i] < *out) *out = in[i];"), "--block 32").err,
              AllOf(HasSubstr("find the min"), HasSubstr("race")));
  EXPECT_THAT(on_source(each_element(head, "atomicAdd(out, in[i]);"), "--block 32").err,
              AllOf(Not(HasSubstr("find the min")), HasSubstr("is right, with")));
}

TEST(Recognition, AFilesOnlyKernelIsNotAccusedIfItIsAnotherAlgorithm) {
  for (const auto& [name, term] :
       {std::pair("softmax", "expf(in[i])"), std::pair("spread", "sqrtf(fabsf(in[i]))")}) {
    const std::string source = each_element(
        "__global__ void " + std::string(name) + "(const float* in, float* out, int n)",
        "atomicAdd(out, " + std::string(term) + ");");
    const auto printed = on_source(source, "--block 32");
    EXPECT_EQ(printed.status, 2);
    EXPECT_THAT(printed.err, HasSubstr("To check it anyway, use --entry"));
    EXPECT_EQ(on_source(source, "--block 32 --op sum").status, 1);
  }
}

TEST(Recognition, OneThreadThatAddsTwoArraysIsNoReduction) {
  EXPECT_THAT(on_source("__global__ void k(int* a, int* b, int* c, int n) {"
                        "  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i]; }")
                  .err,
              HasSubstr("reads two arrays"));
}

TEST(Recognition, APartOfAWordDoesNotExcuseAFaultySum) {
  for (const std::string name : {"sum_convergent", "sum_normal", "reduce_minimal"}) {
    EXPECT_THAT(
        on_source(each_element("__global__ void " + name + "(const int* in, int* out, int n)",
                               "if (i == 0) *out = in[i];"),
                  "--block 32")
            .err,
        HasSubstr("expected 4, got 3"));
  }
}

TEST(Recognition, AKernelThatOnlySetsAFlagIsLeftOut) {
  EXPECT_EQ(on_source(atomic_sum() +
                          each_element("__global__ void unsorted(const int* in, int* flag, int n)",
                                       "if (i > 0 && in[i - 1] > in[i]) *flag = 1;"),
                      "--block 32")
                .status,
            0);
}

TEST(Recognition, AMaximumOfMagnitudesIsRightOnlyUnderThatName) {
  const auto named = [](const std::string& name) {
    return on_source("__global__ void " + name +
                     R"((const float* in, float* out, int rows, int cols) {
      float top = 0;
      for (int c = 0; c < cols; ++c) top = fmaxf(top, fabsf(in[blockIdx.x * cols + c]));
      out[blockIdx.x] = top;
    })");
  };
  EXPECT_THAT(named("max_abs").err,
              AllOf(HasSubstr("find the absmax"), HasSubstr("is right, with")));
  EXPECT_EQ(named("row_max").status, 1);
}

TEST(Recognition, AFaultyKernelThatIsNamedLikeAReductionIsNotLeftOut) {
  for (const auto& [name, statement] :
       {std::pair("cudaMax", "atomicMax((int*)out, __float_as_int(fabsf(in[i])));"),
        std::pair("sum_transactions", "if (i != 1) atomicAdd(out, in[i]);")}) {
    EXPECT_THAT(on_source(atomic_sum() + each_element("__global__ void " + std::string(name) +
                                                          "(const float* in, float* out, int n)",
                                                      statement),
                          "--block 32")
                    .err,
                HasSubstr(name + std::string(" is wrong")));
  }
}

}  // namespace
}  // namespace wf::test
