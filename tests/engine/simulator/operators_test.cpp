// A user's operator, in the lesson kernels and the header library.
#include <gmock/gmock.h>

#include "engine/compiler/user_operator.hpp"
#include "engine/reference/answers.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/simulator/trace_case.hpp"
#include "tests/support/cases.hpp"

namespace wf::operators_test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// The index of the last negative element, which needs load()'s index on vectors too.
constexpr const char* last_negative = R"(#include <warpfold/operations.cuh>
struct LastNegative {
  using Element = int;
  using Value = long long;
  static __device__ Value identity() { return -1; }
  static __device__ Value load(int x, size_t i) { return x < 0 ? i : -1; }
  static __device__ Value combine(Value a, Value b) { return a > b ? a : b; }
};
)";

Case case_with(const std::string& source, const std::string& options) {
  const test::Folder folder;
  return test::cases_of("operator=" + folder.write("mine.cuh", source) + ' ' + options).at(0);
}

TEST(UserOperator, RunsInEachKindOfLaunchPlan) {
  for (const char* options :
       {"divergent-global sizes=3000", "sequential-shared sizes=3000", "vector-tree sizes=3000",
        "shuffle sizes=3000", "last-block sizes=3000", "row-block shape=10x300",
        "column-tile shape=3000x1 axis=0", "segment-tile sizes=3000 segments=uniform:3000"}) {
    SCOPED_TRACE(options);
    const Trace trace =
        trace_case(case_with(test::peak_to_mean(), std::string("values=1,2,6 kernel=") + options));
    test::expect_outputs(trace.results, {"", {2}});
    EXPECT_TRUE(trace.correct);
    EXPECT_THAT(trace.faults, IsEmpty());
  }
}

TEST(UserOperator, TakesItsTypeFromTheFileAndGetsEachIndex) {
  const Case point = case_with(last_negative, "kernel=shuffle values=5,-1,5,5,5,5,5 sizes=1000");
  EXPECT_EQ(point.type, Type::i32);
  EXPECT_EQ(trace_case(point).result, "995");
}

TEST(UserOperator, RunsInTheHeaderLibrary) {
  for (const auto& [source, options, answer] :
       {std::tuple{test::peak_to_mean(), "values=1,2,6 sizes=30000", 2},
        {test::peak_to_mean(), "values=1,2,6 shape=50x30", 2},
        {last_negative, "values=5,-1,5,5,5,5,5 sizes=1000", 995}}) {
    const Case point =
        with_operator_sizes(case_with(source, std::string("kernel=tuned ") + options));
    Launchable launchable = library_launchable(point, 2);
    launchable.request.kind = CodeKind::ptx;
    const sim::JobOutcome outcome =
        sim::run_job(sim::make_job(launchable, point, compile(launchable.request), 4),
                     timed_input(point), false);
    EXPECT_THAT(outcome.trace.faults, IsEmpty());
    ASSERT_FALSE(outcome.outputs.empty()) << outcome.trace.unsupported;
    test::expect_outputs(list_outputs(point, outcome.outputs, 100), {"", {double(answer)}});
  }
}

TEST(UserOperator, OneThatDependsOnTheOrderIsWrong) {
  std::string source = last_negative;
  source.replace(source.find("a > b ? a : b"), 13, "a - b");
  const Trace trace = trace_case(case_with(source, "kernel=shuffle sizes=1000"));
  EXPECT_FALSE(trace.correct);
}

TEST(UserOperator, AFileThatIsNoOperatorIsToldWhy) {
  const auto error = [](const std::string& source, const std::string& options = "") {
    return test::error_of(
        [&] { trace_case(case_with(source, "kernel=shuffle sizes=9" + options)); });
  };
  EXPECT_THAT(error("int x;"), HasSubstr("has no struct"));
  EXPECT_THAT(error("\nstruct A { nonsense };"), HasSubstr("mine.cuh(2)"));
  EXPECT_THAT(error(last_negative, " type=f32"), HasSubstr("Element is not the type of --type"));
  std::string unfinished = test::peak_to_mean();
  unfinished.replace(unfinished.find("finalize"), 8, "other");
  EXPECT_THAT(error(unfinished), HasSubstr("add a Result and a finalize()"));
}

}  // namespace
}  // namespace wf::operators_test
