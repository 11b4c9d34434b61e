#include "engine/user/inspect.hpp"

#include <gmock/gmock.h>

#include "engine/formats/messages.hpp"
#include "engine/text/errors.hpp"
#include "engine/user/choose.hpp"
#include "tests/support/kernel_shapes.hpp"

namespace wf::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Field;
using testing::HasSubstr;

Inspection inspected(const UserKernel& kernel, const RequestedCase& requested = {}) {
  return user::inspect(kernel, requested)->inspection;
}

auto finding(Severity severity, uint64_t line, const std::string& text) {
  return Contains(AllOf(Field(&Finding::severity, severity), Field(&Finding::line, line),
                        Field(&Finding::text, HasSubstr(text))));
}

std::string all_of(const Inspection& inspection) {
  std::string text = inspection.launched + '\n' + inspection.summary;
  for (const Finding& each : inspection.findings) {
    text += '\n' + std::to_string(each.line) + ": " + each.text;
  }
  return text;
}

class Shapes : public testing::TestWithParam<size_t> {};

TEST_P(Shapes, WorkUnchanged) {
  const KernelShape shape = kernel_shapes().at(GetParam());
  const Inspection inspection = inspected(shape.kernel, shape.requested);
  ASSERT_EQ(inspection.soundness, Soundness::sound) << all_of(inspection);
  EXPECT_THAT(inspection.launched, HasSubstr(shape.launched));
  EXPECT_THAT(inspection.ptx, HasSubstr(".entry"));

  Case point = inspection.point;
  point.n = 20'011;
  const Trace trace = user::trace_user_kernel(shape.kernel, point);
  EXPECT_TRUE(trace.correct && trace.faults.empty()) << trace.result << " for " << trace.expected;
}

INSTANTIATE_TEST_SUITE_P(Own, Shapes, testing::Range<size_t>(0, kernel_shapes().size()),
                         [](const auto& place) { return kernel_shapes().at(place.param).name; });

UserKernel copy_of(std::string_view lesson) {
  return {.file_name = "mine.cu", .source = std::string(kernel_named(lesson).source())};
}

TEST(Own, EveryLessonIsAStartingPointThatIsLaunchedAsItself) {
  for (const KernelInfo& lesson : catalogue()) {
    if (lesson.provider != Provider::lesson) {
      continue;
    }
    SCOPED_TRACE(lesson.id);
    const Op op = lesson.family == Family::histogram ? Op::histogram : Op::sum;
    UserKernel kernel = copy_of(lesson.id);
    const user::ResolvedKernel resolved = user::choose_with_headers(kernel, {.op = op}).resolved;
    EXPECT_EQ(resolved.config.lesson, &lesson);
    Case point = resolved.point;
    point.n = point.is_whole() ? 1'000'003 : point.n;
    point.chunk_bytes = 4096;
    const LaunchPlan ours = resolved.launchable.plan(point.n, 100);
    const LaunchPlan its = lesson_launchable(lesson, point).plan(point.n, 100);
    ASSERT_EQ(ours.launches.size(), its.launches.size());
    for (size_t i = 0; i < its.launches.size(); ++i) {
      const auto parts = [](const Launch& launch) {
        return std::tie(launch.entry, launch.grid, launch.shared_bytes, launch.arguments);
      };
      EXPECT_TRUE(parts(ours.launches[i]) == parts(its.launches[i])) << resolved.launched;
    }
  }
}

TEST(Own, AnEditOfALessonMayChangeItsNameAndItsShare) {
  UserKernel kernel = copy_of("sequential-shared");
  const auto change = [&](std::string_view piece, std::string_view replacement) {
    kernel.source.replace(kernel.source.find(piece), piece.size(), replacement);
  };
  change("void reduce", "void mine");
  change("size_t{blockDim.x} + t;", "size_t{3 * blockDim.x} + t;");
  change("  __syncthreads();\n\n",
         "  for (size_t k = i + blockDim.x; k < i + 3 * blockDim.x && k < n; k += blockDim.x)\n"
         "    s[t] = Op::combine(s[t], Op::load(in[k], k));\n  __syncthreads();\n");
  const Inspection inspection = inspected(kernel, {.op = Op::argmax, .type = Type::f16});
  EXPECT_EQ(inspection.soundness, Soundness::sound) << all_of(inspection);
  EXPECT_THAT(inspection.launched, AllOf(HasSubstr("mine<ArgMax<f16>, f16>"), HasSubstr("3 elem")));
}

TEST(Own, AWrongAnswerComesWithTheShortestLengthAndNumbersThatShowIt) {
  const UserKernel kernel = plain_kernel("i < n ?", "i < n && t != 100 ?");
  const Inspection inspection = inspected(kernel);
  EXPECT_EQ(inspection.soundness, Soundness::wrong);
  EXPECT_THAT(inspection.summary, HasSubstr("wrong at length 101: expected 400, got 399"));

  const Finding& found = inspection.findings.front();
  Case point = inspection.point;
  point.n = found.n;
  point.pattern = Pattern::values;
  point.source = found.values;
  const Trace trace = user::trace_user_kernel(kernel, point);
  EXPECT_EQ(trace.result + " for " + trace.expected, "399 for 400");
}

TEST(Own, AMaximumThatStartsFromZeroIsWrongOnTheNumbersThatFoundIt) {
  const UserKernel kernel = plain_kernel("s[t] += s[t + d]", "s[t] = fmaxf(s[t], s[t + d])");
  const Finding found = inspected(kernel, {.op = Op::max}).findings.at(0);
  EXPECT_THAT(found.text, HasSubstr("wrong at length 1: expected -1, got 0"));
  EXPECT_EQ(found.values, "-1");
  EXPECT_THAT(inspected(kernel).findings, finding(Severity::note, 0, "choose --op max"));
}

TEST(Own, OutOfBoundsAndNeverEndingAreUnsafe) {
  const Inspection stray = inspected(plain_kernel("i < n ?", "i <= n ?"));
  EXPECT_EQ(stray.soundness, Soundness::unsafe);
  EXPECT_THAT(stray.findings,
              finding(Severity::error, 5, "out-of-bounds at length 1: thread 1 of"));
  EXPECT_THAT(stray.launched, HasSubstr("1 element per thread"));

  const Inspection endless = inspected(plain_kernel("d > 0;", "d >= 0;"));
  EXPECT_EQ(endless.soundness, Soundness::unsafe);
  EXPECT_THAT(endless.summary, HasSubstr("never ending"));
  EXPECT_THAT(endless.launched, HasSubstr("1 element per thread"));
}

TEST(Own, OneThatNeedsWholeBlocksIsUnsafeAndIsToldOfPadding) {
  EXPECT_THAT(inspected(plain_kernel("i < n ? in[i] : 0", "in[i]")).findings,
              finding(Severity::note, 0, "--pad"));
  EXPECT_THAT(inspected(plain_kernel("in[i]", "in[i + 1]")).findings,
              testing::Not(finding(Severity::note, 0, "--pad")));
  EXPECT_THAT(inspected(plain_kernel("extern __shared__ float s[]", "__shared__ float s[128]"),
                        {.block = 256})
                  .findings,
              finding(Severity::note, 0, "see --block"));
}

TEST(Own, AnIntegerAccumulatorOfFloatsIsWrong) {
  UserKernel kernel = plain_kernel("float s[]", "int s[]");
  EXPECT_EQ(inspected(kernel).soundness, Soundness::wrong);
  kernel.source.replace(kernel.source.find("in[i] : 0"), 9, "in[i] : 1e6f");
  kernel.source.replace(kernel.source.find("s[t] += s[t + d]"), 16, "s[t] = min(s[t], s[t + d])");
  EXPECT_THAT(inspected(kernel, {.op = Op::min}).summary,
              testing::ContainsRegex("expected -24.75[0-9]*, got -24,"));
}

TEST(Own, OneThatPaysNoHeedToItsBlockTakesOneShare) {
  UserKernel kernel = plain_kernel("blockIdx.x * blockDim.x + t", "t");
  kernel.source.replace(kernel.source.find("blockIdx.x"), 10, "0");
  const auto found = user::inspect(kernel, {});
  EXPECT_EQ(found->inspection.soundness, Soundness::sound);
  EXPECT_EQ(found->launchable.plan(256, 1).launches.size(), 1);
  EXPECT_THROW(found->launchable.plan(257, 1), Skipped);
}

TEST(Own, ALoneBraceIsNamedAndVolatileIsNoNews) {
  UserKernel kernel = plain_kernel("s[t + d];\n  }", "s[t + d];");
  kernel.source = "\n" + kernel.source + "int main() {}\n";
  EXPECT_THAT(inspected(kernel).summary, HasSubstr("unmatched brace"));
  EXPECT_EQ(inspected(kernel).findings.at(0).line, 2);
  EXPECT_THAT(inspected(plain_kernel("float s[]", "volatile float s[]")).findings,
              testing::IsEmpty());
}

TEST(Own, ARaceIsAWarning) {
  const Inspection inspection =
      inspected(plain_kernel("__syncthreads();", "if (d >= 32) __syncthreads();"));
  EXPECT_EQ(inspection.soundness, Soundness::faulty) << all_of(inspection);
  EXPECT_THAT(inspection.findings, finding(Severity::warning, 8, "race"));
}

TEST(Own, WhatTheSimulatorCannotRunIsUncheckedAndStillGetsAShape) {
  const Inspection inspection =
      inspected(plain_kernel("if (t == 0) out[blockIdx.x] = s[0];",
                             "asm volatile(\"pmevent 1;\"); if (t == 0) atomicAdd(out, s[0]);"));
  EXPECT_EQ(inspection.soundness, Soundness::unchecked) << all_of(inspection);
  EXPECT_THAT(inspection.summary, HasSubstr("pmevent"));
  EXPECT_THAT(inspection.launched, HasSubstr("an atomic result"));
}

TEST(Own, CompilerMessagesStandOnTheirLinesEvenFromTheCache) {
  UserKernel kernel = plain_kernel("  for (", "  int idle;\n  for (");
  for (const char* id : {"first", "second"}) {
    kernel.id = id;
    EXPECT_THAT(inspected(kernel).findings, finding(Severity::warning, 6, "\"idle\""));
  }
  kernel = plain_kernel("s[t + d]", "z[t + d]");
  kernel.file_name = "odd (1).cu";
  kernel.source = "#include <vector>\nint main() {}\n" + kernel.source;
  const Inspection inspection = inspected(kernel);
  EXPECT_EQ(inspection.soundness, Soundness::refused);
  EXPECT_THAT(inspection.findings, finding(Severity::error, 10, "\"z\" is undefined"));
  EXPECT_THAT(inspection.findings, finding(Severity::note, 0, "treated as empty: vector"));
  EXPECT_THAT(inspection.findings, finding(Severity::note, 0, "-D NAME=VALUE"));
  EXPECT_EQ(inspection.findings.size(), 3) << all_of(inspection);
}

TEST(Own, WhatCannotBeLeftOutGetsAMessageThatSaysWhatToDo) {
  UserKernel kernel = plain_kernel("s[t] += s[t + d]", "s[t] = add(s[t], s[t + d])");
  kernel.source = "float add(float a, float b) { return a + b; }\nint main() {}\n" + kernel.source;
  EXPECT_THAT(inspected(kernel).findings,
              finding(Severity::error, 1, "Mark this function __device__"));

  // A stray brace must not pass the kernel's end off as host code.
  kernel = plain_kernel("  if (t == 0)", "}  if (t == 0)");
  kernel.source += "int main() {}\n";
  EXPECT_EQ(inspected(kernel).soundness, Soundness::refused);

  kernel = plain_kernel("s[0];", "s[0] + seen[0];");
  kernel.source = "__managed__ float seen[2];\n" + kernel.source;
  EXPECT_THAT(inspected(kernel).summary, HasSubstr("__managed__"));
}

TEST(Own, AShapeThatCannotBeLaunchedIsRefusedWithTheCause) {
  const auto refusal = [](const UserKernel& kernel, const RequestedCase& requested = {}) {
    const Inspection inspection = inspected(kernel, requested);
    return inspection.soundness == Soundness::refused ? inspection.summary : "";
  };
  const std::string two = "__global__ void a(float*, float*) {} __global__ void b(int*) {}";
  EXPECT_THAT(refusal({"two.cu", two}), HasSubstr("choose one with --entry: a, b"));
  EXPECT_THAT(refusal({"two.cu", two, "b"}), HasSubstr("(in, out) or (in, out, n)"));
  EXPECT_THAT(refusal({"two.cu", two, "c"}), HasSubstr("\"c\" is undefined"));
  EXPECT_THAT(refusal({"u.cu", "__global__ void k(unsigned* in, unsigned* out) {}"},
                      {.op = Op::min, .type = Type::i32}),
              HasSubstr("reads u32, not i32"));
  EXPECT_THAT(refusal({"two.cu", two, "a"}, {.type = Type::i32}), HasSubstr("reads f32, not i32"));
  EXPECT_THAT(refusal({"none.cu", ""}), HasSubstr("has no kernel"));
  EXPECT_THAT(refusal(plain_kernel("int n", "float n")), HasSubstr("--arg n=VALUE"));
  EXPECT_THAT(
      refusal(plain_kernel("float* out", "double* out"), {.accumulate = Accumulate::native}),
      HasSubstr("--accumulate"));
  EXPECT_THAT(
      refusal(plain_kernel("__global__", "template <template <class> class Op> __global__")),
      HasSubstr("'Op' of total cannot be guessed"));
  EXPECT_THAT(refusal(plain_kernel(), {.op = Op::sort}), HasSubstr("cannot be a sort"));
}

TEST(Own, ALengthThatItsParameterCannotHoldIsSkipped) {
  const auto plan = user::inspect(plain_kernel(), {})->launchable.plan;
  EXPECT_EQ(plan(INT32_MAX, 1).launches.size(), 4);
  EXPECT_THROW(plan(uint64_t{INT32_MAX} + 1, 1), Skipped);
}

TEST(Own, AnInspectRequestAndItsAnswerCrossThePipeWhole) {
  InspectRequest inspect_request{plain_kernel("i < n ?", "i + 1 < n ?"),
                                 {Op::max, Type::f32, {}, 64, 1, ShapeKind::rows, true, {77}},
                                 1};
  inspect_request.kernel.defines = {"A=1"};
  inspect_request.kernel.architecture = 80;
  inspect_request.kernel.headers = {{"a.h", "\"\\\n"}};
  inspect_request.kernel.shared_bytes = 512;
  const InspectRequest read = std::get<InspectRequest>(read_request(to_line(inspect_request)));
  EXPECT_TRUE(read.kernel == inspect_request.kernel && read.requested == inspect_request.requested);

  inspect_request.requested.shape = ShapeKind::whole;
  const Inspection inspection = inspected(inspect_request.kernel, inspect_request.requested);
  ASSERT_TRUE(inspection.counts);
  const Message message = read_message(to_line(message::Inspected{inspection})).value();
  EXPECT_TRUE(std::get<message::Inspected>(message).inspection == inspection);
}

}  // namespace
}  // namespace wf::test
