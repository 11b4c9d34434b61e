// How files that were written for nvcc are compiled: their headers, their host code, the limits.
#include <gmock/gmock.h>

#include "engine/import/open.hpp"
#include "engine/system/files.hpp"
#include "tests/support/kernel_files.hpp"
#include "tests/support/kernel_shapes.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;

TEST(Compiling, AHeaderThatAMacroNamesIsSavedAndAChangeToItIsNoticed) {
  const Folder folder;
  for (const std::string& name : {std::string("zero.h"), folder / "zero.h"}) {
    folder.write("k.cu", "#define HEADER \"" + name + "\"\n#include HEADER\n" +
                             plain_kernel("in[i] : 0", "in[i] : ZERO").source);
    folder.write("zero.h", "#define ZERO 0\n");
    const std::string command = "warpfold run --source k.cu --block 32 --sizes 9 -o r.json";
    const auto printed = folder.run(command);
    EXPECT_EQ(printed.status, 3) << printed.err;
    EXPECT_THAT(printed.err, HasSubstr("stored in a saved run: " + name));
    EXPECT_TRUE((open_run(folder / "r.json").user_kernels.at(0).headers ==
                 std::vector<Header>{{name, "#define ZERO 0\n"}}));
    folder.write("zero.h", "#define ZERO 1\n");
    EXPECT_EQ(folder.run(command).status, 1);
  }
}

TEST(Compiling, TheUsualFoldersAreSearchedLastAndOnlyIfTheKernelNeedsThem) {
  const Folder folder;
  ASSERT_EQ(folder.run("mkdir src include other").status, 0);
  folder.write("include/zero.h", "#define ZERO 0\n");
  folder.write("other/zero.h", "#define ZERO 1\n");
  const std::string needs_it = plain_kernel("in[i] : 0", "in[i] : ZERO").source;
  const std::string check = "warpfold check --block 32 --source src/k.cu";

  folder.write("src/k.cu", "#include \"zero.h\"\n" + needs_it);
  const auto printed = folder.run(check);
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("stored in a saved run: ../include/zero.h"));
  EXPECT_EQ(folder.run("warpfold trace --source src/k.cu --sizes 9").status, 0);
  EXPECT_EQ(folder.run(check + " -I other").status, 1);

  folder.write("src/k.cu", "#include <zero.h>\n" + needs_it);
  EXPECT_EQ(folder.run(check).status, 0);

  folder.write("src/k.cu", "#include \"zero.h\"\n#define ZERO 0\n" + needs_it);
  EXPECT_THAT(folder.run(check).err, testing::Not(HasSubstr("stored in a saved run")));
}

TEST(Compiling, TheNearestHeaderOfTheRepositoryIsUsedUnlessTwoAreEquallyNear) {
  const Folder folder;
  ASSERT_EQ(folder.run("mkdir -p src lib/a lib/b lib/far/away").status, 0);
  folder.write("lib/a/zero.h", "#define ZERO 0\n");
  folder.write("lib/far/away/zero.h", "#define ZERO 1\n");
  folder.write("src/k.cu",
               "#include \"zero.h\"\n" + plain_kernel("in[i] : 0", "in[i] : ZERO").source);
  const std::string check = "warpfold check --block 32 --source src/k.cu";
  EXPECT_THAT(folder.run(check).err, HasSubstr("see -I"));

  const auto printed = folder.run("mkdir .git && " + check);
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("stored in a saved run: ../lib/a/zero.h\n"));

  folder.write("lib/b/zero.h", "#define ZERO 1\n");
  EXPECT_THAT(folder.run(check).err, HasSubstr("see -I"));
}

TEST(Compiling, AKernelThatFailsWithAGuessedBlockTakesItsLaunchFromTheFileBesideIt) {
  const Folder folder;
  const std::string head = "__global__ void total(const int* in, int* out, int n)";
  const auto launch = [](int block) {
    return "int main() { total<<<1, " + std::to_string(block) + ">>>(nullptr, nullptr, 0); }";
  };
  folder.write("k.cu", head + R"( {
    const int i = blockIdx.x * 64 + threadIdx.x;
    if (i < n) atomicAdd(out, in[i]);
  })");
  folder.write("another_program.cu", head + " { *out = 0; }\n" + launch(32));
  folder.write("has_it_from_elsewhere.cu", "#include <theirs.h>\n" + launch(96));
  const std::string check = "warpfold check --quick --source k.cu";
  EXPECT_THAT(folder.run(check).err, HasSubstr("is right with --block 64"));

  folder.write("main.cu", head + ";\n" + launch(64));
  const auto printed = folder.run(check);
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("stored in a saved run: main.cu\n"));
  EXPECT_THAT(printed.err, HasSubstr("in blocks of 64 (from its launch)"));
}

TEST(Compiling, WhatNvccAcceptsAroundAKernelIsAccepted) {
  const Folder folder;
  const std::string kernel = plain_kernel("const float* in", "const Real* in").source;
  ASSERT_EQ(folder.run("mkdir -p include/cuda").status, 0);
  folder.write("types.c", "typedef float Real;\n");
  folder.write("include/cuda/types.h", "#pragma once\ntypedef float Real;\nconst int zero = 0;\n");
  folder.write("array.inc", "__shared__ float s[8];\n");
  const std::string two_with_array = R"(__global__ void one() {
#include "array.inc"
}
__global__ void two() {
#include "array.inc"
}
typedef float Real; int main() {})";
  for (const std::string& source : {
           two_with_array + kernel,
           "#ifndef __unix__\n#  error which system?\n#endif\ntypedef float Real;" + kernel,
           "typedef float Real;" + plain_kernel("const unsigned t", "register unsigned t").source,
           "__managed__ float zero;" + plain_kernel("s[0];", "s[0] + zero;").source,
           plain_kernel("s[0];", "s[0] * int(M_PI / 3);").source,
           "#define Real \\ \n  float\n" + kernel,
           "#include \"types.c\"\n" + kernel,
           "#include <chrono>\nusing namespace std; using namespace chrono; using std::size_t, "
           "std::cout;"
           "typedef float Real; size_t unused; __device__ size_t count;" +
               kernel + "int main() {}",
           "#include \"cuda/types.h\"\n" + kernel,
           "#ifdef USE_GPU\ntypedef float Real;\n" + kernel + "\n#endif\n",
           "#define CHECK(T) static_assert(sizeof(T) == 4);\nnamespace mine { typedef float Real;" +
               kernel + "void go() { total<<<1, 256, 1024>>>(0, 0, 0); }\nCHECK(Real)\n}",
       }) {
    folder.write("k.cu", source);
    const auto printed = folder.run("warpfold check --quick --source k.cu");
    EXPECT_EQ(printed.status, 0) << source << printed.err;
  }
}

TEST(Compiling, AVoteWithoutSyncIsRefusedAsPtxasWould) {
  const auto printed = on_source(
      "__global__ void k(const int* in, int* out) { *out = __popc(__ballot(in[threadIdx.x])); }");
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, HasSubstr("must end in _sync"));
}

TEST(Compiling, TheFileThatIncludesTheSourceGivesItsNamesAndItsLaunch) {
  const Folder folder;
  folder.write("k.cu", plain_kernel("const float* in", "const Real* in").source);
  folder.write("main.cu", R"(typedef float Real;
#ifndef WITHOUT_KERNELS
#include "k.cu"
#endif
int main() { total<<<1, 32, 128>>>(nullptr, nullptr, 0); })");
  const auto printed = folder.run("warpfold check --source k.cu");
  EXPECT_EQ(printed.status, 0) << printed.err;
  EXPECT_THAT(printed.err, HasSubstr("stored in a saved run: main.cu\n"));
  EXPECT_THAT(printed.err, HasSubstr("in blocks of 32 (from its launch)"));
}

TEST(Compiling, CubMayComeThroughAHeaderThatIsNotFound) {
  const Folder folder;
  folder.write("k.cu", R"(#include "elsewhere.hpp"
  __global__ void total(const int* in, int* out, int n) {
    __shared__ cub::WarpReduce<int>::TempStorage storage;
    *out = cub::WarpReduce<int>(storage).Sum(in[threadIdx.x]);
  })");
  EXPECT_THAT(folder.run("warpfold trace --source k.cu --block 32 --sizes 32").out,
              HasSubstr("Launched as total"));
}

TEST(Compiling, TheSamplesVectorSumsAreSuppliedAndAnAliasMayHideThePointers) {
  const Folder folder;
  folder.write("k.cu", R"(#include "helper_math.h"
  template <class T> using Pointer = T*;
  template <class T> __global__ void total(Pointer<const T> in, Pointer<T> out) {
    float4 sum = {0, 0, 0, 0};
    sum += reinterpret_cast<const float4*>(in)[threadIdx.x];
    atomicAdd(out, sum.x + sum.y + sum.z + sum.w);
  })");
  EXPECT_THAT(folder.run("warpfold check --source k.cu --block 32").err,
              HasSubstr("is right up to 128 elements"));
}

TEST(Compiling, AProgramWithNoKernelIsToldSo) {
  const auto printed =
      Folder().run("warpfold check --source '" WARPFOLD_SOURCE_DIR "/examples/sum.cu'");
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err,
              testing::EndsWith("'sum.cu' has no kernel: no function is __global__\n"));
}

TEST(Compiling, APragmaOfCodeThatIsLeftOutGetsNoWarning) {
  EXPECT_THAT(on_file("warpfold check", "type_from_host_template").err,
              testing::Not(HasSubstr("warning")));
}

TEST(Compiling, AFileThatTakesATypeFromItsIncluderIsToldHowToDefineIt) {
  const Folder folder;
  folder.write("k.cu", plain_kernel("float s[]", "Real s[]").source);
  EXPECT_THAT(folder.run("warpfold check --source k.cu").err, HasSubstr("-D NAME=VALUE"));
  EXPECT_EQ(folder.run("warpfold check --source k.cu --block 32 -D Real=float").status, 0);
}

TEST(Compiling, CubMayComeFromThrustInAHeaderThatMustBeFoundFirst) {
  const Folder folder;
  ASSERT_EQ(folder.run("mkdir other").status, 0);
  folder.write("other/all.h", "#include <thrust/device_vector.h>\n");
  folder.write("k.cu", "#include <all.h>\n" + plain_kernel().source + R"(
  __global__ void by_warp(const int* in, int* out) {
    __shared__ cub::WarpReduce<int>::TempStorage storage;
    const int sum = cub::WarpReduce<int>(storage).Sum(in[threadIdx.x]);
    if (threadIdx.x == 0) *out = sum;
  })");
  const std::string check = "warpfold check --block 32 --source k.cu";
  EXPECT_THAT(folder.run(check).err, HasSubstr("see -I"));
  EXPECT_THAT(folder.run(check + " -I other --entry by_warp").err, HasSubstr("is right"));
}

TEST(Compiling, SaysSoAndStopsAtItsLimit) {
  for (const std::string command : {"check", "trace"}) {
    const auto printed =
        on_file("WARPFOLD_COMPILE_LIMIT=0.3 warpfold " + command, "never_compiles");
    EXPECT_EQ(printed.status, 2);
    EXPECT_THAT(printed.err, HasSubstr("compiling never_compiles.cu"));
    EXPECT_THAT(printed.err, HasSubstr("stopped at its limit of 0.3 s"));
  }
}

TEST(Compiling, CtrlCExitsWith130) {
  for (const std::string command : {"check", "trace"}) {
    EXPECT_EQ(on_file("timeout --preserve-status -s INT 0.7 warpfold " + command, "never_compiles")
                  .status,
              130);
  }
}

TEST(Compiling, ACrashOfTheCompilerIsAMessage) {
  // A signal ends the compiler after a second of CPU time.
  const auto printed = on_file("ulimit -t 1; warpfold trace", "never_compiles");
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.err, HasSubstr("the compiler crashed"));
}

TEST(Compiling, HostCodeAroundAKernelDoesNotGetInTheWay) {
  for (const std::string before : {
           "#include <cub/device/device_reduce.cuh>\n#include <cub/util_allocator.cuh>\n",
           "namespace { int a; } namespace host { std::string name(); } int main() {}",
           "struct Array { std::vector<int> v; __host__ __device__ int size(); };"
           "__device__ int Array::size() { return 0; }"
           "__device__ int operator+(Array a, int b) { return b; }",
           "__device__ void unused(std::size_t n, Unknown u) {}",
       }) {
    const auto printed = on_source(before + '\n' + plain_kernel().source, "--block 32");
    EXPECT_EQ(printed.status, 0) << before << printed.err;
  }
}

TEST(Compiling, AHeaderThatTwoPathsLeadToIsReadOnceAndACopyOfTheRuntimesNever) {
  const Folder folder;
  ASSERT_EQ(folder.run("mkdir lib").status, 0);
  folder.write("lib/zero.h", "#pragma once\nconstexpr int zero = 0;\n");
  folder.write("lib/all.h", "#include \"zero.h\"\n");
  folder.write("lib/cuda_runtime.h", "#error a copy of the toolkit's\n");
  folder.write(
      "k.cu", "#include \"lib/cuda_runtime.h\"\n#include \"lib/all.h\"\n#include \"lib/zero.h\"\n" +
                  plain_kernel("in[i] : 0", "in[i] : zero").source);
  const auto printed = folder.run("warpfold check --block 32 --source k.cu");
  EXPECT_EQ(printed.status, 0) << printed.err;
}

TEST(Compiling, AClassMayHaveMembersForTheHostAndPowMayTakeIntegers) {
  const auto printed = on_source(R"(struct Scale {
    void print() const { std::cout << describe(*this); }
    __device__ int of(int x) const { return x * static_cast<int>(pow(x, 0)); }
  };
  std::string describe(Scale) { return "one"; }
  __global__ void total(const int* in, int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, Scale().of(in[i]));
  })",
                                 "--block 32");
  EXPECT_EQ(printed.status, 0) << printed.err;
}

TEST(Compiling, WhatOnlyTheHostOrAnotherKernelNeedsIsLeftOut) {
  for (const std::string extra : {
           "__device__ int unused[1 << 27];",
           "namespace timer { using i = std::chrono::seconds; }",
           "#define PAIR(T) __device__ T twice(T x) { return x + x; } \\\n"
           "  std::ostream& operator<<(std::ostream& s, T* x) { return s << *x; }\nPAIR(int);",
           "template <int N> __device__ __forceinline__ int get() { return N; }"
           "template __device__ __forceinline__ int get<3>();",
       }) {
    const auto printed = on_source(extra +
                                   each_element("__global__ void k(const int* in, int* out, int n)",
                                                "atomicAdd(out, in[i]);") +
                                   "void go(int* a, int* b, int n) { k<<<n, 32>>>(a, b, n); }");
    EXPECT_EQ(printed.status, 0) << extra << printed.err;
  }
}

TEST(Compiling, StdMinIsConstexprAndGccsKeywordsAreKnown) {
  const auto printed = on_source(
      each_element("__global__ void k(__const__ int __restrict_arr* in, int* out, int n)",
                   "{ constexpr int one = std::min(1, 2); atomicAdd(out, one * in[i]); }"),
      "--block 32");
  EXPECT_EQ(printed.status, 0) << printed.err;
}

TEST(Compiling, AnErrorThatAnIfdefHidesIsNotTheFiles) {
  EXPECT_THAT(on_source(each_element("__global__ void copy(const int* in, int* out, int n)",
                                     "out[i] = in[i];") +
                        "#ifdef UNFINISHED\n__global__ void later(int* in) { to do }\n#endif\n")
                  .err,
              HasSubstr("no kernel of 'k.cu' seems to reduce an array"));
}

TEST(Compiling, WhatNvccAcceptsBesideAKernelCompiles) {
  for (const auto& [before, term] : std::initializer_list<std::pair<std::string, std::string>>{
           {"double *x, *y; int main() {}", "in[i]"},
           {"__device__ int at(const int* __shared__ p) { return *p; }", "at(in + i)"},
           {"#include <cub/cub.cuh>\n#include <thrust/iterator/counting_iterator.h>\nint main() { "
            "cub::DeviceScan s; }",
            "in[i]"},
           {"struct Box { int v; friend std::ostream& operator<<(std::ostream&, Box); }; int "
            "main() {}",
            "Box{in[i]}.v"},
           {"#include <cuda/std/climits>\nint main() {}", "in[i] + (LONG_MIN > SHRT_MIN)"},
           {"", "in[i] + (LONG_MIN > SHRT_MIN)"},
           {"struct Box { int v; friend __host__ __device__ std::ostream& operator<<(std::ostream& "
            "to, Box b) {"
            " return to << b.v << std::endl; } };",
            "Box{in[i]}.v"}}) {
    const std::string statement = "atomicAdd(out, " + term + ");";
    const std::string kernel =
        each_element("__global__ void k(const int* in, int* out, int n)", statement);
    const auto printed = on_source(before + kernel, "--block 32");
    EXPECT_EQ(printed.status, 0) << printed.err;
  }
}

}  // namespace
}  // namespace wf::test
