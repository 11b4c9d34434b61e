// Traces of users' kernels, and of the lab's exercises.
#include <gmock/gmock.h>

#include "engine/system/files.hpp"
#include "engine/user/choose.hpp"
#include "tests/engine/simulator/harness.hpp"
#include "tests/support/kernel_shapes.hpp"

namespace wf {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

Trace run(const UserKernel& kernel, InputSpec input, uint64_t block = 256,
          const TraceOptions& options = {}) {
  Case point{std::move(input)};
  point.block = block;
  return user::trace_user_kernel(kernel, point, options);
}

void expect_sound(const Trace& trace, size_t launches) {
  EXPECT_TRUE(trace.correct) << trace.result << " for " << trace.expected << trace.unsupported;
  EXPECT_THAT(trace.faults, IsEmpty());
  EXPECT_EQ(trace.launches.size(), launches);
}

constexpr const char* striding = R"(
  template <class In, class Sum, bool Atomic>
  __global__ void total(const In* in, Sum* out, int n) {
    Sum sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += in[i];
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x == 0 && Atomic) atomicAdd(out, sum);
    if (threadIdx.x == 0 && !Atomic) out[blockIdx.x] = sum;
  })";

TEST(UserKernel, WithNoLengthGetsItsInputPaddedWithTheIdentity) {
  const auto shapes = test::kernel_shapes();
  const auto shape = std::ranges::find(shapes, "NoLength", &test::KernelShape::name);
  const Trace trace = run(shape->kernel, {.op = Op::min, .n = 5001}, 32);
  expect_sound(trace, 3);
  EXPECT_THAT(trace.notes.at(0), HasSubstr("padded with the identity"));
  EXPECT_EQ(trace.launches.at(0).entry, "least");
}

TEST(UserKernel, ATemplateWithAGridOrAnAtomicOutput) {
  UserKernel kernel{"total.cu", striding, "total<float, float, false>", 1, 5};
  expect_sound(run(kernel, {.n = 5001}, 32), 2);
  kernel.entry = "total<unsigned char, unsigned long long, true>";
  kernel.output = Output::atomic;
  expect_sound(run(kernel, {.type = Type::u8, .n = 5001}, 32), 1);
}

TEST(UserKernel, MoreThanRoundingIsWrong) {
  const UserKernel kernel{"total.cu", striding, "total<float, float, false>", 1, 1};
  EXPECT_FALSE(run(kernel, {.n = 5001}, 64).correct);  // its second warp is lost
  // Here the lost elements are too small to show, but those of the check input are not.
  std::string values = "1e9";
  for (int i = 1; i < 64; ++i) {
    values += ",1.5";
  }
  const Trace trace = run(kernel, {.n = 64, .pattern = Pattern::values, .source = values}, 64);
  EXPECT_FALSE(trace.correct);
  EXPECT_THAT(trace.notes.back(), HasSubstr("wrong on"));
}

TEST(UserKernel, OneThatNeverEndsFillsItsRecordingAndStops) {
  const Trace trace =
      run({"loop.cu", "__global__ void k(volatile int* in, int* out) { while (in[0] != 0) {} }"},
          {.type = Type::i32, .n = 1, .pattern = Pattern::ones}, 1, {.steps = true});
  EXPECT_EQ(trace.faults.at(0).kind, FaultKind::step_limit);
  EXPECT_TRUE(trace.recording->truncated);
  EXPECT_EQ(trace.result, "");
  EXPECT_FALSE(trace.correct);
}

Trace exercise(int number, uint64_t n) {
  const std::string path =
      WARPFOLD_SOURCE_DIR "/docs/lab/exercise_" + std::to_string(number) + ".cu";
  return run({"exercise.cu", read_text_file(path)}, {.type = Type::i32, .n = n});
}

void expect_first_fault(const Trace& trace, FaultKind kind, std::string_view text) {
  ASSERT_THAT(trace.faults, testing::Not(IsEmpty()));
  EXPECT_EQ(trace.faults[0].kind, kind);
  EXPECT_EQ(trace.faults[0].line, line_with(trace.source, text)) << trace.faults[0];
}

TEST(Lab, TheFirstExerciseRacesThoughItsSumIsRight) {
  const Trace trace = exercise(1, 256);
  expect_first_fault(trace, FaultKind::race, "v[t] += v[t + d]");
  EXPECT_TRUE(trace.correct);
}

TEST(Lab, TheSecondIsSoundOnlyForWholeBlocksInEveryPass) {
  expect_sound(exercise(2, 256), 1);
  expect_first_fault(exercise(2, 250), FaultKind::uninitialized, "s[t] += s[t + d]");
  EXPECT_EQ(exercise(2, 1024).faults.at(0).launch, 1);
}

TEST(Lab, TheThirdHasItsBarrierInABranch) {
  const Trace trace = exercise(3, 256);
  ASSERT_THAT(trace.faults, testing::Not(IsEmpty()));
  EXPECT_EQ(trace.faults[0].kind, FaultKind::divergent_barrier);
  EXPECT_TRUE(trace.correct);

  std::string source = trace.source;
  source.erase(source.rfind("__syncthreads();"), 15);
  const Trace exits = run({"exercise.cu", source}, {.type = Type::i32, .n = 256});
  expect_sound(exits, 1);
  EXPECT_THAT(exits.notes, testing::Contains(HasSubstr("not portable")));
}

}  // namespace
}  // namespace wf
