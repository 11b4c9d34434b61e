// Operators that are in no table, with a transform, a finalize and a second input.
#include <cmath>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/compiler/compiler.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "kernels/cpu/cpu_parallel.hpp"
#include "kernels/cpu/cpu_sequential.hpp"

namespace wf::operators_test {
namespace {

// Defines the operators here, and keeps their text for NVRTC.
#define BOTH_SIDES(...) \
  __VA_ARGS__           \
  constexpr const char* operators_text = #__VA_ARGS__;

// clang-format off
BOTH_SIDES(
template <class T>
struct Squares : warpfold::Sum<T> {
  static WARPFOLD_ANYWHERE T load(T x, size_t) { return x * x; }
};
template <class T>
struct Length : Squares<T> {
  using Result = T;
  static WARPFOLD_ANYWHERE T finalize(T squares, size_t n) { return sqrtf(squares) + T(n); }
};
template <class T>
struct Products : warpfold::Sum<T> {
  static WARPFOLD_ANYWHERE T load(T x, T y, size_t i) { return x * y + T(i % 5); }
};
)
// clang-format on

constexpr uint64_t n = 5001;

float element_at(uint64_t i) {
  return static_cast<float>(i % 11) - 3;
}

struct Tried {
  DeviceOperator device;
  float answer;
};

std::array<Tried, 3> tried() {
  float squares = 0;  // whole numbers below 2^24, so exact in any order
  float products = 0;
  for (uint64_t i = 0; i < n; ++i) {
    squares += element_at(i) * element_at(i);
    products += element_at(i) * element_at(n + i) + static_cast<float>(i % 5);
  }
  return {{{{"Squares", 1, true}, squares},
           {{"Length", 1, true, true}, std::sqrt(squares) + n},
           {{"Products", 2, true}, products}}};
}

void expect_answer(const Tried& each, const std::string& source, std::vector<std::string> entries,
                   const LaunchPlan& plan) {
  const Launchable launchable{
      .request = {"test.cu", source + operators_text, std::move(entries), CodeKind::ptx, 75},
      .plan = [&](uint64_t, uint64_t) { return plan; }};
  const Case all_inputs{{.n = n * each.device.inputs, .offset = 1}};
  const sim::JobOutcome outcome =
      sim::run_job(sim::make_job(launchable, all_inputs, compile(launchable.request), 1),
                   generator_of<float>(&element_at), false);
  EXPECT_EQ(outcome.result, Value(double{each.answer}))
      << launchable.request.entries[0] << outcome.trace.unsupported;
  EXPECT_TRUE(outcome.trace.faults.empty()) << outcome.trace.faults[0].message;
}

TEST(Operators, RunInEachKindOfLaunchPlan) {
  for (const char* id : {"divergent-global", "sequential-shared", "vector-tree", "shuffle",
                         "atomic-each", "atomic-block", "last-block", "scattered"}) {
    SCOPED_TRACE(id);
    const KernelInfo& kernel = kernel_named(id);
    const Case point{{.n = n}, id, 64, 64};
    for (const Tried& each : tried()) {
      expect_answer(each, std::string(kernel.source()), entries_of(kernel, point, each.device),
                    plan_launches(kernel, point, 3, each.device));
    }
  }
}

TEST(Operators, RunInTheHeaderLibrary) {
  for (const Tried& each : tried()) {
    for (const uint64_t blocks : {1, 3}) {
      const bool two = each.device.inputs == 2;
      const std::string entry =
          fmt::format("warpfold::detail::{}reduce_kernel<{}<float>, 4{}>",
                      blocks == 1 ? "short_" : "", each.device.name, two ? ", const float*" : "");
      Launch launch{entry, blocks, 320, 0, false, {Pointer{Buffer::input}, n}};
      launch.arguments.insert(launch.arguments.end(),
                              {Pointer{Buffer::result}, Pointer{Buffer::scratch}});
      if (two) {
        launch.arguments.emplace_back(Pointer{Buffer::input, n * sizeof(float)});
      }
      expect_answer(each, "#include <warpfold/detail/reduce_kernel.cuh>\n", {entry},
                    {.launches = {launch}, .scratch_bytes = 64, .zeroed_bytes = 64});
    }
  }
}

TEST(Operators, RunOnTheCpu) {
  std::vector<float> both(2 * n);
  std::ranges::generate(both, [i = uint64_t{0}]() mutable { return element_at(i++); });
  const std::span<const float> in(both.data(), n);
  const auto answers =
      testing::ElementsAre(tried()[0].answer, tried()[1].answer, tried()[2].answer);
  EXPECT_THAT((std::array{cpu_sequential::reduce<Squares<float>>(in),
                          cpu_sequential::reduce<Length<float>>(in),
                          cpu_sequential::reduce<Products<float>>(in, &both[n])}),
              answers);
  EXPECT_THAT(
      (std::array{cpu_parallel::reduce<Squares<float>>(in), cpu_parallel::reduce<Length<float>>(in),
                  cpu_parallel::reduce<Products<float>>(in, &both[n])}),
      answers);
}

}  // namespace
}  // namespace wf::operators_test
