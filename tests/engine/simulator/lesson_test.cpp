// Every lesson kernel against the reference, with no GPU.
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "engine/compiler/compiler.hpp"
#include "engine/reference/check_inputs.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/simulator/trace_case.hpp"
#include "engine/text/errors.hpp"
#include "tests/engine/simulator/harness.hpp"
#include "tests/support/cases.hpp"

namespace wf {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> simulated_lessons() {
  std::vector<std::string> ids;
  for (const KernelInfo& kernel : catalogue()) {
    if (kernel.provider == Provider::lesson && kernel.family != Family::shapes) {
      ids.emplace_back(kernel.id);
    }
  }
  return ids;
}

Case case_of(std::string kernel, const InputSpec& input, uint64_t block = 256) {
  Case point{input};
  point.kernel = std::move(kernel);
  point.block = block;
  point.chunk_bytes = 64;
  return point;
}

InputSpec listed(Op op, Type type, std::string values) {
  const auto n = static_cast<uint64_t>(std::ranges::count(values, ',') + 1);
  return {.op = op, .type = type, .n = n, .pattern = Pattern::values, .source = std::move(values)};
}

/// A statistic takes many more instructions for each element.
std::array<uint64_t, 3> longest_for(Op op) {
  return {70, 3000, info_of(op).basic ? 12000U : 600U};
}

class Lesson : public testing::TestWithParam<std::string> {
 protected:
  static const KernelInfo& kernel() { return kernel_named(GetParam()); }

  static void expect(const InputSpec& input, std::string_view result, uint64_t block = 256) {
    const Case point = case_of(GetParam(), input, block);
    if (!why_unsupported(kernel(), point).empty()) {
      EXPECT_THROW(trace_case(point), InputError);
      return;
    }
    const Trace trace = trace_case(point);
    EXPECT_EQ(trace.result, result) << describe(point) << trace.unsupported;
    EXPECT_TRUE(trace.correct) << describe(point);
    EXPECT_THAT(trace.faults, IsEmpty()) << describe(point);
  }

  /// With few resident blocks, so that grid-stride loops go round.
  static void expect_exact_on_check_inputs(const Case& point) {
    Launchable launchable = lesson_launchable(kernel(), point);
    launchable.request.kind = CodeKind::ptx;
    const sim::Job job = sim::make_job(launchable, point, compile(launchable.request), 3);
    for (const CheckInput& check : check_inputs(point)) {
      SCOPED_TRACE(describe(point) + ", block " + std::to_string(point.block) + ", offset " +
                   std::to_string(point.offset) + ", on " + check.name);
      const sim::JobOutcome outcome = sim::run_job(job, check.generator, false);
      EXPECT_EQ(sim::fault_of(outcome, check.rounds ? 1 : 0), "") << outcome.trace.unsupported;
      EXPECT_THAT(outcome.trace.faults, IsEmpty());
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Simulated, Lesson, testing::ValuesIn(simulated_lessons()),
                         [](const auto& id) {
                           std::string name = id.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_P(Lesson, GivesTheKnownAnswers) {
  expect(listed(Op::sum, Type::i32, "1,5,3,4,9,3,5,3"), "33");
  expect(listed(Op::sum, Type::i32, "1,5,3,4,9,3,5,3,3"), "36");
  expect(listed(Op::product, Type::i32, "1,5,3,4,9,3,5,3"), "24300");
  expect(listed(Op::product, Type::i32, "1,5,3,4,9,3,5,3,3"), "72900");
  for (const uint64_t n : {1, 1000, 2499, 4096, 5000}) {
    expect({.type = Type::i32, .n = n, .pattern = Pattern::iota}, std::to_string(n * (n - 1) / 2));
  }
  expect({.n = 3001, .pattern = Pattern::ones}, "3001", 1024);
  expect({.n = 8192, .pattern = Pattern::ones}, "8192");
  expect({.n = 1001, .offset = 1, .pattern = Pattern::ones}, "1001");
  expect({.type = Type::i32}, "0");
  expect({.op = Op::product, .type = Type::i32}, "1");
  expect({.op = Op::argmin}, "none");
  expect({.type = Type::i32, .n = 96}, "refused for its block size", 96);
  expect(listed(Op::max, Type::f32, "-5,-6,-7,-8,-9,-10,-11,-12,-13,-14,-15,-16,-17"), "-5");
  int place = 0;
  for (const char* values : {"nan,2,9", "4,nan,9", "4,2,nan"}) {
    expect(listed(Op::min, Type::f32, values), "nan");
    expect(listed(Op::argmin, Type::f32, values), std::to_string(place++));
  }
  InputSpec large = listed(Op::sum, Type::i32, "1500000000,1500000000,1500000000");
  expect(large, "205032704");
  large.accumulate = Accumulate::wide;
  expect(large, "4500000000");
}

TEST_P(Lesson, GivesTheKnownStatistics) {
  const test::Folder folder;
  for (const test::KnownOutputs& known : test::known_outputs(folder)) {
    for (const Case& point : test::cases_of("kernel=" + GetParam() + ' ' + known.options)) {
      // The GPU's tests give the long input to every kernel.
      if (point.n < 10'000 || GetParam() == "shuffle") {
        SCOPED_TRACE(known.options);
        const Trace trace = trace_case(point);
        test::expect_outputs(trace.results, known);
        EXPECT_TRUE(trace.correct);
      }
    }
  }
}

TEST_P(Lesson, FindsTheFirstOfTwoMinimaInDifferentBlocks) {
  std::string values = "5";
  for (int i = 1; i < 100'000; ++i) {
    values += i == 37 || i == 70'001 ? ",1" : ",5";
  }
  expect(listed(Op::argmin, Type::f32, values), "37");
}

TEST_P(Lesson, IsExactOnSeededCasesOfEveryOperationAndType) {
  std::seed_seq seed(GetParam().begin(), GetParam().end());
  std::mt19937_64 random(seed);
  std::vector<Case> cases;
  for (const Op op : built_in_ops()) {
    for (const Type type : every<Type>()) {
      if (supports(kernel(), op, type)) {
        cases.push_back(case_of(GetParam(), {.op = op, .type = type}));
      }
    }
  }
  // Compiling is the cost, so of all pairs take only enough to meet each operation and each type.
  std::ranges::shuffle(cases, random);
  std::set<Op> ops;
  std::set<Type> types;
  for (const bool fills_gaps : {false, true}) {
    for (Case point : cases) {
      const int news = (ops.contains(point.op) ? 0 : 1) + (types.contains(point.type) ? 0 : 1);
      if (news < (fills_gaps ? 1 : 2)) {
        continue;
      }
      ops.insert(point.op);
      types.insert(point.type);
      point.block = std::max<uint64_t>(kernel().config.min_block, uint64_t{2} << random() % 10);
      for (const uint64_t most : longest_for(point.op)) {
        point.n = random() % most;
        point.offset = random() % 16;
        point.seed = random();
        expect_exact_on_check_inputs(point);
      }
    }
  }
  EXPECT_FALSE(ops.empty());
}

TEST(TraceCase, TheLaddersPairingsCostWhatTheHardwareCounts) {
  const auto counts = [](const char* id) {
    const Counts all = total_counts(trace_case(case_of(id, {.type = Type::i32, .n = 256})));
    return std::array{all.shared_load_wavefronts, all.shared_store_wavefronts, all.bank_conflicts,
                      all.global_load_requests, all.global_load_sectors};
  };
  EXPECT_THAT(counts("strided-shared"), testing::ElementsAre(95, 55, 105, 8, 32));
  EXPECT_THAT(counts("sequential-shared"), testing::ElementsAre(25, 20, 0, 8, 32));
}

TEST(TraceCase, KernelsThatCannotBeSimulatedSayWhy) {
  const auto reason = [](const char* id) { return trace_case(case_of(id, {.n = 8})).unsupported; };
  EXPECT_THAT(reason("cub"), HasSubstr("library"));
  EXPECT_THAT(reason("cpu-sequential"), HasSubstr("CPU"));
}

TEST(TraceCase, TooLongAnInputIsRefused) {
  EXPECT_THROW(trace_case(case_of("shuffle", {.n = max_traced_elements + 1})), InputError);
  EXPECT_THROW(trace_case(case_of("shuffle", {.n = max_recorded_elements + 1}), {.steps = true}),
               InputError);
}

TEST(TraceCase, RoundingIsNoFault) {
  const Trace trace =
      trace_case(case_of("sequential-shared", listed(Op::sum, Type::f32, "1e8,-1e8,1")));
  EXPECT_EQ(trace.result, "0");
  EXPECT_EQ(trace.expected, "1");
  EXPECT_TRUE(trace.correct);
  EXPECT_THAT(trace.notes, testing::Contains(HasSubstr("by rounding")));
}

}  // namespace
}  // namespace wf
