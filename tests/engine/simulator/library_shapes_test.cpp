// The header library's folds along an axis and over segments, launched as the library plans them.
#include <functional>
#include <numeric>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/compiler/compiler.hpp"
#include "engine/compiler/library_plan.hpp"
#include "engine/simulator/simulator.hpp"
#include "engine/system/files.hpp"
#include "tests/support/fold_shapes.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test::library_shapes {
namespace {

using namespace warpfold;

template <class T>
std::span<const uint8_t> bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(T)};
}

struct SimulatedArrays {
  std::span<const uint8_t> in;
  std::span<const uint8_t> second;
  std::span<const uint8_t> offsets;
  uint64_t skew_bytes;
  uint64_t outputs;
  CellFormat result;
};

/// On a small GPU, which for columns holds enough blocks that they meet in groups. The workspace
/// must end as it began.
std::vector<uint8_t> simulate_fold(LibraryJob job, const SimulatedArrays& arrays,
                                   uint64_t compute_capability) {
  static const std::string own =
      read_text_file(WARPFOLD_SOURCE_DIR "/tests/support/fingerprint.cuh");
  job.multiprocessors = 2;
  job.second = {Buffer::input, 1};  // these stand for buffers of their own
  job.offsets = {Buffer::input, 2};
  const LaunchPlan plan = plan_library(job, job.inner == 1 ? 5 : 40);
  if (plan.launches.empty()) {
    return {};
  }
  const CompiledCode code =
      compile({"library.cu",
               library_source(job) + "#include \"own.cuh\"\nusing namespace warpfold;\n",
               library_entries(job),
               CodeKind::ptx,
               compute_capability,
               {{"own.cuh", own}}});

  sim::Simulator simulator(code.code, {.step_limit = 100'000'000});
  const auto filled = [&](const char* name, std::span<const uint8_t> bytes, uint64_t skew = 0) {
    return simulator.allocate(
        {.name = name, .bytes = bytes.size(), .skew = skew, .contents = bytes});
  };
  const std::vector<uint8_t> zeros(plan.zeroed_bytes);
  const std::array inputs{filled("in", arrays.in, arrays.skew_bytes),
                          filled("second", arrays.second), filled("offsets", arrays.offsets)};
  const uint64_t workspace = filled("workspace", zeros);
  const uint64_t out =
      simulator.allocate({.name = "out", .bytes = arrays.outputs * arrays.result.bytes});

  const Launch& launch = plan.launches.at(0);
  sim::KernelCall call{code.symbols[0], launch.entry, launch.grid, launch.block};
  for (const Argument& argument : launch.arguments) {
    if (const auto* pointer = std::get_if<Pointer>(&argument)) {
      const uint64_t written = pointer->buffer == Buffer::result ? out : workspace;
      call.arguments.push_back(pointer->buffer == Buffer::input ? inputs.at(pointer->offset_bytes)
                                                                : written);
    } else {
      call.arguments.push_back(std::get<uint64_t>(argument));
    }
  }
  simulator.launch(call);
  const auto results = simulator.read_result(out, arrays.result, arrays.outputs);
  EXPECT_TRUE(simulator.read_result(workspace, {}, zeros.size() / 4) == zeros);
  const Trace trace = simulator.finish();
  EXPECT_EQ(trace.unsupported, "");
  EXPECT_TRUE(trace.faults.empty()) << trace.faults[0].message;
  return results;
}

template <class Op, unsigned Inputs = 1>
auto simulated(const char* name, uint64_t compute_capability = 90) {
  using T = typename Op::Element;
  using Result = ResultOf<Op>;
  return [=](const FoldShape& shape, const std::vector<T>& in, const std::vector<T>& second,
             unsigned skew) {
    const LibraryJob job{name,
                         sizeof(T),
                         sizeof(typename Op::Value),
                         Inputs,
                         shape.outer,
                         shape.reduced,
                         shape.inner,
                         shape.offsets.empty() ? std::nullopt : std::optional(shape.outer)};
    const CellFormat cell{.value_bytes = sizeof(Result) == 8 ? 8 : 4,
                          .index_offset = sizeof(Result) == 16 ? 8 : 0,
                          .bytes = sizeof(Result)};
    const std::vector<uint8_t> bytes =
        simulate_fold(job,
                      {bytes_of(in), bytes_of(second), bytes_of(shape.offsets), skew * sizeof(T),
                       shape.outputs(), cell},
                      compute_capability);
    std::vector<Result> results(bytes.size() / sizeof(Result));
    std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(results.data()));
    return results;
  };
}

#define SIMULATED(...) simulated<__VA_ARGS__>(#__VA_ARGS__)

TEST(LibraryShapes, GiveAUsersOperationEachElementOnceWithItsIndex) {
  using Op = Fingerprint<int, uint32_t, 1>;
  expect_like_host<Op>(SIMULATED(Fingerprint<int, uint32_t, 1>), fold_shapes(1), 0);
  expect_like_host<Op>(SIMULATED(Fingerprint<int, uint32_t, 1>), fold_shapes(1), 1);
}

TEST(LibraryShapes, FoldRandomShapes) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  const auto up_to = [&](double most) {
    return static_cast<uint64_t>(std::pow(most, std::uniform_real_distribution()(random)));
  };
  std::vector<FoldShape> shapes;
  while (shapes.size() < 40) {
    const auto longest = static_cast<double>(up_to(5000));
    const FoldShape shape =
        shapes.size() % 4 == 0
            ? segments_of(up_to(3000), [&](uint64_t) { return up_to(2.0 * longest) - 1; })
            : FoldShape{up_to(100), up_to(20000), up_to(3000)};
    if (shape.elements() > 3000 && shape.elements() < 100'000) {
      shapes.push_back(shape);
    }
  }
  using Op = Fingerprint<int, uint32_t, 1>;
  expect_like_host<Op>(SIMULATED(Fingerprint<int, uint32_t, 1>), shapes, 0);
}

TEST(LibraryShapes, TakeTwoInputsOfBytesAndAValueOfThreeBytes) {
  using Op = Fingerprint<uint8_t, uint8_t, 3>;
  expect_like_host<Op, 2>(simulated<Op, 2>("Fingerprint<uint8_t, uint8_t, 3>"), fold_shapes(1), 0);
}

TEST(LibraryShapes, TakeTheLargestValue) {
  using Op = Fingerprint<int64_t, uint64_t, 16>;
  expect_like_host<Op>(SIMULATED(Fingerprint<int64_t, uint64_t, 16>), fold_shapes(1), 1);
}

TEST(LibraryShapes, FindTheFirstOfEqualElementsOnTheOldestGpu) {
  expect_like_host<ArgMax<float>>(simulated<ArgMax<float>>("ArgMax<float>", 75), fold_shapes(1), 0);
}

TEST(LibraryShapes, ComputeVariances) {
  expect_like_host<Variance<float>>(SIMULATED(Variance<float>), fold_shapes(1), 1, 1e-6);
}

/// As many times over as a short kernel and a long one take.
template <class Fold, class T>
void expect_repeated(Fold fold, const std::vector<T>& pattern, double (*answer)(double copies)) {
  for (const uint64_t copies : {1, 11000}) {
    std::vector<T> in;
    while (in.size() < copies * pattern.size()) {
      in.insert(in.end(), pattern.begin(), pattern.end());
    }
    const double got = fold({1, in.size(), 1}, in, {}, 1).at(0);
    const double wanted = answer(static_cast<double>(copies));
    EXPECT_THAT(got, testing::NanSensitiveDoubleNear(
                         wanted, std::isfinite(wanted) ? 1e-6 * std::abs(wanted) : 0))
        << copies << " times " << testing::PrintToString(pattern);
  }
}

#define EXPECT_REPEATED(Op, answer, ...)                                \
  expect_repeated(SIMULATED(Op), std::vector<Op::Element>{__VA_ARGS__}, \
                  []([[maybe_unused]] double n) -> double { return answer; })

TEST(LibraryStatistics, NeitherCancelNorOverflowNorUnderflow) {
  constexpr float inf = INFINITY;
  EXPECT_REPEATED(Variance<float>, 2.0 / 3, 10000001, 10000002, 10000003);
  EXPECT_REPEATED(Variance<float>, 0, 1000.1F, 1000.1F);
  EXPECT_REPEATED(Variance<float>, 1e38, 1e19F, -1e19F);
  EXPECT_REPEATED(Variance<float>, inf, 3e38F, -3e38F);
  EXPECT_REPEATED(Variance<float>, NAN, 1, inf);
  EXPECT_REPEATED(Variance<double>, 1e308, 1e154, -1e154);
  EXPECT_REPEATED(Variance<int8_t>, 16256.25 * 2 / 3 + 1.0 / 18, -128, 127, 0, 0, 127, -128);
  EXPECT_REPEATED(Mean<float>, 2.5e38, 3e38F, 2e38F);
  EXPECT_REPEATED(Mean<float>, -inf, 1, -inf);
  EXPECT_REPEATED(Norm<float>, 1e20 * std::sqrt(n), 1e20F, 1, 1);
  EXPECT_REPEATED(Norm<float>, 5e-30 * std::sqrt(n), 3e-30F, 4e-30F);
  EXPECT_REPEATED(Norm<float>, NAN, NAN, inf);
  EXPECT_REPEATED(Norm<float>, inf, 1, inf);
  EXPECT_REPEATED(Norm<double>, 5e-200 * std::sqrt(n), 3e-200, 4e-200);
  EXPECT_REPEATED(LogSumExp<float>, 1000 + std::log(2 * n), 1000, 1000);
  EXPECT_REPEATED(LogSumExp<float>, std::log(n), -inf, 0, -inf);
  EXPECT_REPEATED(LogSumExp<float>, -inf, -inf, -inf);
  EXPECT_REPEATED(LogSumExp<float>, inf, inf, -inf, inf);
  EXPECT_REPEATED(LogSumExp<float>, NAN, inf, NAN);
  EXPECT_REPEATED(AbsMax<int>, 2147483648.0, INT32_MIN, 5);
}

/// The true statistics of some floats, each with the error that statistics.cuh allows it.
struct TrueStatistics {
  struct Bounded {
    long double value;
    long double error;
  };

  explicit TrueStatistics(const std::vector<float>& xs) {
    const auto sum = [&](auto term) {
      return std::transform_reduce(xs.begin(), xs.end(), 0.0L, std::plus(), term);
    };
    const long double n = xs.size();
    const long double u = 0x1p-24;
    const long double r = (16 + 8 * std::log2(n)) * u + n * 0x1p-46;
    const long double top = std::ranges::max(xs);
    const long double largest = std::max<long double>(top, -std::ranges::min(xs));
    mean.value = sum([](long double x) { return x; }) / n;
    mean.error = r * sum([](long double x) { return std::abs(x); }) / n;
    norm.value = std::sqrt(sum([](long double x) { return x * x; }));
    norm.error = r * norm.value;
    variance.value = sum([&](long double x) { return (x - mean.value) * (x - mean.value); }) / n;
    variance.error = r * variance.value + 16 * n * u * u * std::sqrt(variance.value) * largest;
    logsumexp.value = top + std::log(sum([&](long double x) { return std::exp(x - top); }));
    logsumexp.error = r + 2 * u * std::abs(logsumexp.value);
  }

  Bounded mean{};
  Bounded norm{};
  Bounded variance{};
  Bounded logsumexp{};
};

template <class Fold>
void expect_within_bound(Fold fold, TrueStatistics::Bounded TrueStatistics::* statistic) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit(-1, 1);
  const std::vector<std::function<float(uint64_t)>> patterns{
      [&](uint64_t) { return 1e6F + unit(random); },
      [&](uint64_t) { return std::ldexp(unit(random), static_cast<int>(random() % 120) - 60); },
      [](uint64_t i) { return i == 0 ? 1e4F : 0.1F; },
      [](uint64_t i) { return static_cast<float>(i) * 1e-3F; }};
  for (const FoldShape& shape : {FoldShape{1, 20001, 1}, FoldShape{3, 701, 1},
                                 FoldShape{1, 4001, 2}, segments_at(9000, {0, 3, 40, 9000})}) {
    for (const auto& pattern : patterns) {
      std::vector<float> in;
      while (in.size() < shape.elements()) {
        in.push_back(pattern(in.size()));
      }
      const std::vector<float> results = fold(shape, in, {}, 1);
      for (uint64_t k = 0; k < shape.outputs(); ++k) {
        const auto wanted = TrueStatistics(elements_of(shape, k, in)).*statistic;
        EXPECT_LE(std::abs(results.at(k) - wanted.value), wanted.error)
            << shape.name() << ", pattern " << &pattern - patterns.data() << ", output " << k;
      }
    }
  }
}

TEST(LibraryStatistics, StayWithinTheirErrorBounds) {
  expect_within_bound(SIMULATED(Mean<float>), &TrueStatistics::mean);
  expect_within_bound(SIMULATED(Norm<float>), &TrueStatistics::norm);
  expect_within_bound(SIMULATED(LogSumExp<float>), &TrueStatistics::logsumexp);
  expect_within_bound(SIMULATED(Variance<float>), &TrueStatistics::variance);
  expect_within_bound(simulated<Variance<float>>("Variance<float>", 75), &TrueStatistics::variance);
}

/// What nvcc makes of a fold with --use_fast_math, which lets it treat subnormals as 0.
template <class Result>
Result with_fast_math(const std::string& op, int architecture, const std::vector<float>& in) {
  const Folder folder;
  folder.write("fast.cu", fmt::format("#include <warpfold/detail/reduce_kernel.cuh>\n"
                                      "using namespace warpfold;\n"
                                      "auto* kernel = detail::short_reduce_kernel<{}, 2>;\n",
                                      op));
  const auto printed =
      folder.run(fmt::format("'{}' -I'{}/kernels/include' --use_fast_math -arch=sm_{} -ptx fast.cu",
                             WARPFOLD_NVCC, WARPFOLD_SOURCE_DIR, architecture));
  EXPECT_EQ(printed.status, 0) << printed.err;
  sim::Simulator simulator(folder.read("fast.ptx"));
  const uint64_t input =
      simulator.allocate({.name = "in", .bytes = 4 * in.size(), .contents = bytes_of(in)});
  const std::vector<uint8_t> zeros(sizeof(Result));
  const uint64_t out =
      simulator.allocate({.name = "out", .bytes = zeros.size(), .contents = zeros});
  simulator.launch({simulator.entries().at(0), op, 1, 256, 0, {input, in.size(), out, 0}});
  Result result{};
  std::ranges::copy(simulator.read_result(out, {}, sizeof result / 4),
                    reinterpret_cast<uint8_t*>(&result));
  return result;
}

TEST(HeaderLibrary, OrdersSubnormalsWithFastMath) {
  std::vector<float> in(1203, 3e-42F);
  in[700] = 2e-42F;
  in[1101] = 1e-42F;
  for (const int architecture : {75, 90}) {
    const auto least = with_fast_math<Indexed<float>>("ArgMin<float>", architecture, in);
    EXPECT_EQ(least.index, 1101);
    EXPECT_EQ(least.value, 1e-42F);
  }
  in[9] = -4e-42F;
  EXPECT_EQ(with_fast_math<float>("AbsMax<float>", 90, in), 4e-42F);
}

}  // namespace
}  // namespace wf::test::library_shapes
