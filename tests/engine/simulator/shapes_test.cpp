// The kernels for rows, columns and segments against the reference, with no GPU.
#include <random>

#include <gmock/gmock.h>

#include "engine/core/shape.hpp"
#include "engine/reference/check_inputs.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/simulator/trace_case.hpp"
#include "tests/support/cases.hpp"

namespace wf::shapes_test {
namespace {

using testing::IsEmpty;

/// The first fault on any check input, with few resident blocks.
std::string first_fault(Launchable launchable, const Case& point) {
  launchable.request.kind = CodeKind::ptx;
  const sim::Job job = sim::make_job(launchable, point, compile(launchable.request), 12);
  for (const CheckInput& check : check_inputs(point)) {
    const sim::JobOutcome outcome = sim::run_job(job, check.generator, false);
    if (!outcome.trace.faults.empty()) {
      return outcome.trace.faults[0].message;
    }
    if (const std::string fault = sim::fault_of(outcome, check.rounds ? 1 : 0); !fault.empty()) {
      return check.name + ": " + fault + outcome.trace.unsupported;
    }
  }
  return {};
}

class ShapeKernel : public testing::TestWithParam<std::string> {
 protected:
  static const KernelInfo& kernel() { return kernel_named(GetParam()); }

  /// Short, middling and long slices.
  static std::vector<std::string> shapes() {
    if (GetParam().starts_with("row")) {
      return {"shape=37x3", "shape=2x3x100", "shape=2x1100"};
    }
    if (GetParam().starts_with("column")) {
      return {"shape=3x70 axis=0", "shape=3x40x5 axis=1", "shape=1100x2 axis=0"};
    }
    return {"sizes=64 segments=uniform:1", "sizes=700 segments=pareto:20",
            "sizes=2500 segments=uniform:1200"};
  }
};

INSTANTIATE_TEST_SUITE_P(Simulated, ShapeKernel,
                         testing::Values("row-thread", "row-warp", "row-block", "column-thread",
                                         "column-tile", "segment-warp", "segment-tile"),
                         [](const auto& id) {
                           std::string name = id.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_P(ShapeKernel, GivesTheKnownOutputs) {
  const test::Folder folder;
  int tried = 0;
  for (const test::KnownOutputs& known : test::known_outputs(folder)) {
    for (const Case& point :
         test::cases_of("block=32 kernel=" + GetParam() + ' ' + known.options)) {
      SCOPED_TRACE(known.options);
      const Trace trace = trace_case(point);
      test::expect_outputs(trace.results, known);
      EXPECT_TRUE(trace.correct);
      EXPECT_THAT(trace.faults, IsEmpty());
      ++tried;
    }
  }
  EXPECT_GE(tried, 4);
}

TEST_P(ShapeKernel, IsRightInEveryOperationAndType) {
  std::seed_seq seed(GetParam().begin(), GetParam().end());
  std::mt19937_64 random(seed);
  std::vector<Type> types = every<Type>();
  std::ranges::shuffle(types, random);
  size_t k = 0;
  for (const Op op : built_in_ops()) {
    const std::string options = fmt::format("kernel={} op={} type={} block={} offset={} seed={} ",
                                            GetParam(), id_of(op), id_of(types[k++ % types.size()]),
                                            32 << random() % 4, random() % 4, random() % 1000);
    for (const std::string& shape : is_fold(op) ? shapes() : std::vector<std::string>()) {
      const Case point = test::cases_of(options + shape).at(0);
      EXPECT_EQ(first_fault(lesson_launchable(kernel(), point), point), "") << options << shape;
    }
  }
}

TEST(ShapeChecks, CatchOneLostElementInEveryOperation) {
  for (const Op op : built_in_ops()) {
    for (const auto& [from, to] : {std::pair{"c = lane;", "c = lane + (row == 1);"},
                                   {"c < cols;", "c < cols - (row == 2);"}}) {
      for (const Case& point :
           test::cases_of(fmt::format("kernel=row-warp shape=3x3000 op={}", id_of(op)))) {
        Launchable mutant = lesson_launchable(kernel_named(point.kernel), point);
        std::string& source = mutant.request.source;
        source.replace(source.find(from), std::string_view(from).size(), to);
        EXPECT_THAT(first_fault(mutant, point), testing::ContainsRegex("for output [12], expected"))
            << id_of(op) << ", " << to;
      }
    }
  }
}

TEST(ShapeChecks, TheTunedKernelIsLaunchedRightlyForEachShape) {
  for (const char* options :
       {"op=variance type=bf16 sizes=9000", "op=dot shape=70x33", "op=argmax type=i8 shape=2x9000",
        "op=norm type=fp8 shape=3x90x7 axis=1",
        "op=minmax type=u64 sizes=3000 segments=pareto:9"}) {
    const Case point = test::cases_of(std::string("kernel=tuned ") + options).at(0);
    EXPECT_EQ(first_fault(library_launchable(point, 2), point), "") << options;
  }
}

TEST(ShapeCounts, AWarpForEachRowReadsFewerSectors) {
  const auto sectors = [](const std::string& kernel) {
    const Case point = test::cases_of("shape=32x64 kernel=" + kernel).at(0);
    return total_counts(trace_case(point)).global_load_sectors;
  };
  EXPECT_EQ(sectors("row-thread"), 32 * 64);
  EXPECT_EQ(sectors("row-warp"), 32 * 64 / 8);
}

}  // namespace
}  // namespace wf::shapes_test
