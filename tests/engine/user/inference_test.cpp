// How a kernel's launch is worked out from its file.
#include <gmock/gmock.h>

#include "tests/support/kernel_files.hpp"

namespace wf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Inference, TheBlockSizeIsThatOfTheLaunchThatDoesTheWork) {
  for (const std::string launches : {
           "total<<<1, 1>>>(a, a, 1); total<<<n, 64>>>(a, b, n);",
           "total<<<(n + 63) / 64, 1 << 6>>>(a, b, n);",
           "dim3 grid(9), block(64); total<<<grid.x, block.x>>>(a, b, n);",
           "dim3 block = {64, 1, 1}; total<<<n, block>>>(a, b, n);",
           "dim3 block(128); block.x /= 2; total<<<n, block>>>(a, b, n);",
       }) {
    EXPECT_THAT(on_source(atomic_sum() + "void go(int* a, int* b, int n) {" + launches + '}').err,
                HasSubstr("in blocks of 64 (from its launch)"));
  }
  EXPECT_THAT(on_source(atomic_sum() + "void go(int* a, int* b, int n) {"
                                       "  int threads = 1; threads = choose(n);"
                                       "  total<<<n, threads>>>(a, b, n); }")
                  .err,
              HasSubstr("Guessed: the block size"));
}

TEST(Inference, TemplateArgumentsComeThroughTheCallers) {
  const std::string kernel = each_element(
      "enum Kind { least, greatest }; struct Same { __device__ int operator()(int x) { return x; } "
      "};"
      "template <class T, Kind kind, class Map> __global__ void pick(const T* in, T* out, int n, "
      "Map map)",
      "kind == least ? atomicMin(out, map(in[i])) : atomicMax(out, map(in[i]));");
  const auto printed = on_source(kernel + R"(
    template <class T, Kind kind, class Map> void inner(T* a, T* b, int n, Map map) {
      pick<T, kind><<<n, 32>>>(a, b, n, map);
    }
    template <class T> void outer(T* a, T* b) { Same same; inner<T, greatest>(a, b, 9, same); }
    void go(int* a, int* b) { outer<int>(a, b); })");
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("pick<int, greatest, Same>"));
}

TEST(Inference, ATemplateWhoseTypeIsLocalToItsCallerAndThatRefusesFloatsGetsIntegers) {
  const auto printed = on_source(
      each_element(
          "template <class T> __global__ void total(const T* in, T* out, int n, int spare)",
          "atomicAdd(out, in[i] | 0);") +
      "void go(int* a, int n) { typedef int Word; total<Word><<<n, 32>>>(a, a + n, n, 0); }");
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("total<int>"));
}

TEST(Inference, ADefaultOfOneItemGivesWayToTheLoadsOfTheBody) {
  const auto printed = on_source(R"(template <int ITEMS = 1>
  __global__ void total(const int* in, int* out, int n) {
    const int i = blockIdx.x * blockDim.x * ITEMS + threadIdx.x;
    atomicAdd(out, (i < n ? in[i] : 0) + (i + blockDim.x < n ? in[i + blockDim.x] : 0));
  })",
                                 "--block 32");
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("total<2>"));
}

TEST(Inference, ANumberThatTheFileDoesNotGiveIsGuessedOnlyIfTheKernelThenReduces) {
  const auto said = [](const std::string& parameter, const std::string& statement) {
    return on_source(
        each_element("__global__ void k(const int* in, int* out, int n, " + parameter + ')',
                     statement),
        "--block 32");
  };
  EXPECT_THAT(said("int less = 3 + 4", "atomicAdd(out, in[i] + less - 7);").err,
              AllOf(HasSubstr("k(in, out, n, 7)"), HasSubstr("is right")));
  EXPECT_THAT(said("int scale", "atomicAdd(out, in[i] * scale);").err,
              AllOf(HasSubstr("only with scale=1 (see --arg"), HasSubstr("is right")));
  EXPECT_THAT(said("int initial", "atomicMax(out, max(initial, in[i]));").err,
              AllOf(HasSubstr("only with initial=lowest"), HasSubstr("is right")));
  const auto unknown = said("int key", "atomicAdd(out, in[i] + key - 99);");
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("give its value with --arg key=VALUE"));
}

TEST(Inference, AKernelThatIsNeverLaunchedGetsAFunctorOfItsFileEvenIfItIsWrong) {
  const auto said = [](const std::string& first) {
    return on_source(
               "template <class T> struct Add { __device__ T operator()(T a, T b) { return a + b; "
               "} };" +
                   each_element("template <class Op> __global__ void k(const float* in, float* "
                                "out, int n, Op op)",
                                "atomicAdd(out, op(" + first + ", in[i]));"),
               "--block 32")
        .err;
  };
  EXPECT_THAT(said("0"), AllOf(HasSubstr("Op=Add<float>"), HasSubstr("is right, with")));
  EXPECT_THAT(said("1"), HasSubstr("is wrong at length 1"));
}

TEST(Inference, AConstantInBracesCountsAndOfSeveralLaunchesTheFirst) {
  EXPECT_THAT(
      on_source(each_element("constexpr int wide{96}; template <int K, bool B> __global__ void "
                             "k(const int* in, int* out, int n)",
                             "atomicAdd(out, in[i]);") +
                "void go(int* a, int n) { k<5, true><<<n, wide>>>(a, a + n, n); k<6, false><<<n, "
                "32>>>(a, a + n, n); }")
          .err,
      HasSubstr("k<5, false>(in, out, n) on i32, in blocks of 96 (from its launch)"));
}

TEST(Inference, AllBlocksMayAddToTheFirstElement) {
  EXPECT_THAT(
      on_source(each_element("__global__ void k(int* x, int n)", "if (i > 0) atomicAdd(x, x[i]);"),
                "--block 32")
          .err,
      HasSubstr("k.cu is right, with no fault"));
}

TEST(Inference, GuessedSharedMemoryGrowsOnlyIfTheKernelFillsIt) {
  const auto kernel = [](const std::string& fill) {
    return "__global__ void total(const int* in, int* out, int n) { extern __shared__ int s[];"
           "  const int t = threadIdx.x, i = blockIdx.x * 32 + t; s[t] = i < n ? in[i] : 0;" +
           fill + "atomicAdd(out, s[t] + ((volatile int*)s)[t + 32]); }";
  };
  EXPECT_THAT(on_source(kernel("s[t + 32] = 0;"), "--block 32").err,
              AllOf(HasSubstr("256 bytes of dynamic"), HasSubstr("is right")));
  EXPECT_THAT(on_source(kernel(""), "--block 32").err, HasSubstr("out-of-bounds"));
}

TEST(Inference, BlocksMayAllReadTheSameElementsOnlyToTimeThem) {
  const auto said = [](const std::string& ticks) {
    return on_source(
               "__global__ void k(const int* in, int* out, long* ticks) { ticks[blockIdx.x] = " +
               ticks + R"(;
      const int sum = __reduce_add_sync(~0u, in[threadIdx.x]);
      if (threadIdx.x == 0) out[blockIdx.x] = sum;
    } void go(int* a, int* b, long* c) { k<<<9, 32>>>(a, b, c); })")
        .err;
  };
  EXPECT_THAT(said("clock()"), HasSubstr("is right up to 32 elements"));
  EXPECT_THAT(said("0"), HasSubstr("is wrong at length 33"));
}

TEST(Inference, AKernelThatIgnoresThreadIdxGetsOneThread) {
  const auto printed = on_source(R"(__global__ void total(const int* in, int* out, int n) {
    *out = 0;
    for (int i = 0; i < n; ++i) *out += in[i];
  })");
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("in blocks of 1 (as it never reads threadIdx)"));
}

TEST(Inference, AReadOfUnwrittenMemoryInAGuessedBlockNamesOneThatFillsIt) {
  EXPECT_THAT(on_source(R"(__global__ void total(const int* in, int* out, int n) {
    __shared__ int s[512];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    s[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    if (threadIdx.x < 256) atomicAdd(out, s[threadIdx.x] + s[threadIdx.x + 256]);
  })")
                  .err,
              AllOf(HasSubstr("uninitialized"), HasSubstr("is right with --block 512")));
}

TEST(Inference, AWholeProgramMayLeaveToDOnlyAMacroThatItsLaunchUses) {
  const std::string kernel = R"(__global__ void total(const int* in, int* out, int n) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) atomicAdd(out, in[i]);
  })";
  EXPECT_EQ(on_source(kernel + "int main() { total<<<9, THREADS>>>(0, 0, 0); }").status, 0);
  EXPECT_EQ(on_source(kernel + "int main() { total<<<9, 64>>>(0, 0, 0); }").status, 2);
}

TEST(Inference, AKernelThatWaitsForTheClockIsNotAccused) {
  EXPECT_THAT(on_source(each_element("__global__ void total(const int* in, int* out, int n)",
                                     "for (auto t = clock64(); clock64() - t < 9;) out[0] += 0;"))
                  .err,
              AllOf(HasSubstr("not checked"), HasSubstr("waiting for clock()")));
}

TEST(Inference, PartialsAtTheStartOfTheInputRaceWithTheFirstBlock) {
  const auto printed = on_source(R"(__global__ void total(int* data, int n) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    const int sum = __reduce_add_sync(~0u, i < n ? data[i] : 0);
    __syncwarp();
    if (threadIdx.x == 0) data[blockIdx.x] = sum;
  })",
                                 "--block 32");
  EXPECT_THAT(printed.err, AllOf(HasSubstr("race at length 33: thread 0 of block 1 writes"),
                                 Not(HasSubstr("is wrong"))));
}

TEST(Inference, ATreeAcrossBlocksIsRightOnlyWhileOneBlockDoesTheWork) {
  const std::string tree = R"(__global__ void fold(int* x, int n) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int d = n / 2; d > 0; d /= 2) {
      if (t < d) x[t] += x[t + d];
      __syncthreads();
    }
  } void go(int* x) { fold<<<4096 / 32, 32>>>(x, 4096); })";
  EXPECT_THAT(on_source(tree).err, HasSubstr("right for powers of two from 1 up to 64 elements"));
}

TEST(Inference, AKernelForTheOneBlockThatItsFileLaunchesMayNeedItFull) {
  EXPECT_THAT(on_source(R"(__global__ void total(const int* in, int* out, int n) {
    const int sum = __reduce_add_sync(~0u, in[blockIdx.x * 32 + threadIdx.x]);
    if (threadIdx.x == 0) *out = sum;
  } void go(int* a, int* b) { total<<<1, 32>>>(a, b, 32); })")
                  .err,
              HasSubstr("is right for exactly 32 elements"));
}

TEST(Inference, AKernelInWhichOnlyTheFirstBlockWritesIsRightUpToThatBlock) {
  const auto printed = on_source(R"(__global__ void total(const int* in, int* out, int n) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    const int sum = __reduce_add_sync(~0u, i < n ? in[i] : 0);
    if (i == 0) *out = sum;
  })",
                                 "--block 32");
  EXPECT_EQ(printed.status, 1);
  EXPECT_THAT(printed.err, AllOf(HasSubstr("is right up to 32 elements"),
                                 HasSubstr("otherwise wrong at length 33")));
}

TEST(Inference, EachOverloadIsCheckedWithItsOwnLaunch) {
  const std::string source =
      atomic_sum() +
      each_element(
          "template <int B> __global__ void total(const float* in, float* out, int n, int spare)",
          "atomicAdd(out, 2 * in[i]);") +
      "void go(int* a, float* b) { total<<<9, 32>>>(a, a, 9); total<64><<<9, 64>>>(b, b, 9, 0); }";
  EXPECT_THAT(on_source(source).err,
              AllOf(HasSubstr("k.cu:total is right"),
                    HasSubstr("k.cu:total(const float*,float*,int,int) is wrong")));
  EXPECT_THAT(on_source(source, "--entry total").err, HasSubstr("on i32, in blocks of 32"));
  EXPECT_THAT(on_source(source, "--entry 'total(const float *, float *, int, int)'").err,
              HasSubstr("total<64>(in, out, n, 0) on f32, in blocks of 64"));
}

TEST(Inference, AKernelThatNeedsTheGridThatIsGivenIsCheckedInThatGrid) {
  EXPECT_THAT(on_file("warpfold check", "divides_by_grid", "--grid 7").err,
              HasSubstr("is right for multiples of 448 in a grid of 7"));
}

TEST(Inference, ParametersOfTodaysCppGetTheirTypesAndValues) {
  const std::string sum = "atomicAdd(out, in[i]);";
  const auto expect_launch = [](const std::string& source, const std::string& call) {
    const auto printed = on_source(source, "--block 32");
    EXPECT_EQ(printed.status, 0) << printed.err;
    EXPECT_THAT(printed.err, HasSubstr(call));
  };
  expect_launch(
      "template <class T> concept Small = sizeof(T) <= 8;" +
          each_element("template <Small T> __global__ void k(const T* in, T* out, int n)", sum),
      "k<float>(in, out, n)");
  expect_launch("enum class Kind { sum, none };" +
                    each_element("__global__ void k(const int* in, int* out, Kind kind, int n)",
                                 "if (kind == Kind::sum) " + sum),
                "k(in, out, 0, n)");
  expect_launch(each_element("template <class T> __global__ void k(const T* in, int* out, int n)",
                             "atomicAdd(out, int(in[i]));"),
                "k<int>(in, out, n)");
  expect_launch(
      each_element("template <class Sum> __global__ void k(const float* in, float* out, int n)",
                   "atomicAdd(out, Sum(in[i]));"),
      "k<float>(in, out, n)");
  expect_launch(
      "namespace mine { typedef int Word; enum class Kind { sum };" +
          each_element(
              "template <class T, Kind kind> __global__ void k(const T* in, T* out, int n)", sum) +
          "void go(int* a) { k<Word, Kind::sum><<<1, 32>>>(a, a, 9); } }",
      "mine::k<mine::Word, mine::Kind::sum>");
}

TEST(Inference, AKernelMayHaveTheNameOfABuiltInFunction) {
  const auto printed = on_source(
      each_element("__global__ void max(const int* in, int* out, int n)", "atomicMax(out, in[i]);"),
      "--block 32");
  EXPECT_EQ(printed.status, 0) << printed.err;
}

TEST(Inference, TheFilesOwnGridHidesNoBug) {
  const auto in_own_grid = [](const std::string& body) {
    return on_source("__global__ void k(const float* in, float* out, int n) {" + body +
                     "} void go(float* a, float* b, int n) { k<<<200, 256>>>(a, b, n); }")
        .err;
  };
  const std::string loop =
      "for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)";
  EXPECT_THAT(in_own_grid("float v = 0;" + loop + "v = in[i]; atomicAdd(out, v);"),
              HasSubstr("k.cu is wrong at length"));
  EXPECT_THAT(in_own_grid("float v = -1;" + loop +
                          "v = fmaxf(v, in[i]); out[blockIdx.x * 256 + threadIdx.x] = v;"),
              HasSubstr("k.cu is wrong at length 1:"));
}

TEST(Inference, ACallerMayPassOneArrayForBothPointersOfALoop) {
  const auto printed = on_source(R"(__global__ void level(int* in, int* out, int n, int gap) {
    const int i = (blockIdx.x * blockDim.x + threadIdx.x) * 2 * gap;
    if (threadIdx.x + blockIdx.x * blockDim.x < (n - 1) / (2 * gap) + 1 && i + gap < n)
      out[i] = in[i] + in[i + gap];
  }
  void levels(int* in, int* out, int n) {
    for (int gap = 1; gap < n; gap *= 2) level<<<(n + 63) / 64, 64>>>(in, out, n, gap);
  }
  void go(int* data) { levels(data, data, 1000); })");
  EXPECT_EQ(printed.status, 0) << printed.err;
}

TEST(Inference, AKernelThatAMacroDefinesIsCheckedBesideTheOthers) {
  const auto printed =
      on_source(atomic_sum() + "\n#define SUM(k) " +
                    each_element("__global__ void times##k(const int* in, int* out, int n)",
                                 "atomicAdd(out, in[i] * k);") +
                    "SUM(2)\n",
                "--block 32");
  EXPECT_THAT(printed.err, AllOf(HasSubstr("total is right"), HasSubstr("times2 is wrong")));
}

TEST(Inference, ASwitchThatStartsAtOneThreadDoesNotHideTheTree) {
  const auto printed = on_source(R"(template <unsigned THREADS>
  __global__ void k(const int* in, int* out, int n) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n && threadIdx.x < 100) atomicAdd(out, in[i]);
  }
  template <unsigned THREADS> void go(int* a, int* b, int n) { k<THREADS><<<n, THREADS>>>(a, b, n); }
  void pick(int threads, int* a, int* b, int n) {
    switch (threads) { case 1: return go<1>(a, b, n); case 256: return go<256>(a, b, n); }
  })");
  EXPECT_THAT(printed.err, HasSubstr("Launched as k<256>"));
}

TEST(Inference, ALoopOverTheWholeInputIsForOneBlockOnlyIfTheFileShowsThat) {
  const std::string kernel = R"(__global__ void k(const int* in, int* out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(out + blockIdx.x, in[i]);
  })";
  EXPECT_THAT(on_source(kernel, "--block 32").err,
              AllOf(HasSubstr("is wrong at length 33"), HasSubstr("choose --grid 1")));
  EXPECT_THAT(on_source(kernel + atomic_sum() +
                        "void go(int* a, int* b, int n) { total<<<1, 32>>>(a, b, n); }")
                  .err,
              HasSubstr("k.cu:k is right, with"));
}

TEST(Inference, ABlockMayBeAVariableOutsideAllFunctions) {
  EXPECT_THAT(on_source("static dim3 shape(8, 4);" + atomic_sum() +
                        "void go(int* a, int* b, int n) { total<<<n, shape>>>(a, b, n); }")
                  .err,
              HasSubstr("in blocks of 8 x 4 (from its launch)"));
}

TEST(Inference, ManyThreadsThatWaitOnOneFlagAreSimulated) {
  const auto printed = on_source(R"(__device__ int flag;
  __global__ void total(const int* in, int* out, int n) {
    for (int seen = 0; seen != 2; __threadfence()) {
      seen = atomicCAS(&flag, 0, 1);
      if (seen == 0) { *out = 0; __threadfence(); atomicExch(&flag, 2); }
    }
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, in[i]);
  })",
                                 "--block 32");
  EXPECT_EQ(printed.status, 0) << printed.err;
}

TEST(Inference, ALoopThatMovesAnOddElementIsFollowedOnlyForPowersOfTwo) {
  const auto printed =
      on_source(each_element("__global__ void fold(int* data, int n)", "data[i] += data[i + n];") +
                R"(void go(int* data, int length) {
    for (; length > 1; length = (length + 1) / 2) {
      fold<<<(length + 63) / 64, 64>>>(data, length / 2);
      if (length % 2 == 1) cudaMemcpy(&data[length / 2], &data[length - 1], 4, cudaMemcpyDefault);
    }
  })");
  EXPECT_THAT(printed.err, HasSubstr("is right for powers of two from 1, with no fault"));
}

TEST(Inference, AKernelThatReadsPastItsElementGetsTheGridOfItsFile) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int n) {
    int sum = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (int i = blockDim.x; threadIdx.x == 0 && i < min(n, 120); ++i) sum += in[i];
    atomicAdd(out, n == blockDim.x ? sum : 0);
  }
  void go(int* a, int* b) { k<<<1, 40>>>(a, b, 40); })")
                  .err,
              HasSubstr("is right for exactly 40 elements"));
}

TEST(Inference, TheFirstBlockMayDoAllTheWork) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int n) {
    int sum = 0;
    for (int i = 0; blockIdx.x == 0 && i < n; ++i) sum += in[i];
    if (blockIdx.x == 0 && threadIdx.x == 0) *out = sum;
  })",
                        "--block 32")
                  .err,
              AllOf(HasSubstr("the result in out[0]"), HasSubstr("is right, with")));
}

TEST(Inference, ALaunchMayHaveBracesAndEnumerators) {
  EXPECT_THAT(
      on_source(
          "enum { ACROSS = 8, DOWN = 4 };" + atomic_sum() +
          "void go(int* a, int* b, int n) { total<<<dim3{9, 1}, dim3{ACROSS, DOWN}>>>(a, b, n); }")
          .err,
      HasSubstr("in blocks of 8 x 4 (from its launch)"));
}

TEST(Inference, AFaultInTheKernelThatFinishesHasNoLineOfTheFile) {
  EXPECT_THAT(on_source(R"(__global__ void k(const int* in, int* out, int n, int unused) {
    int sum = 0;
    for (int i = blockIdx.x * 32; i < min(n, blockIdx.x * 32 + 32); ++i) sum += in[i];
    if (threadIdx.x == 0 && blockIdx.x != 5) out[blockIdx.x] = sum;
  })",
                        "--block 32")
                  .err,
              HasSubstr("k.cu: warning: uninitialized"));
}

}  // namespace
}  // namespace wf::test
