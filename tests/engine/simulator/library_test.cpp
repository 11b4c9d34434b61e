// The header library's kernels, compiled for the oldest GPU unless another is named.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/compiler/compiler.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/reference/answers.hpp"
#include "engine/reference/check_inputs.hpp"
#include "engine/reference/reference.hpp"
#include "engine/reference/result.hpp"
#include "engine/simulator/simulator.hpp"
#include "tests/support/cases.hpp"

namespace wf::test {
namespace {

struct Answered {
  Value result;
  Expected expected;
  std::vector<uint8_t> outputs;
};

/// Launches twice on one workspace, as the second launch depends on what the first left there.
Answered simulate(const std::string& entry, const Case& point, const Generator& generator,
                  uint64_t blocks, int launches = 2, uint64_t compute_capability = 75) {
  const CompiledCode code = compile({"library.cu",
                                     "#include \"common/lesson.cuh\"\n"
                                     "#include <warpfold/detail/exact_kernel.cuh>\n"
                                     "#include <warpfold/detail/histogram_kernel.cuh>\n"
                                     "#include <warpfold/detail/reduce_kernel.cuh>\n",
                                     {"warpfold::detail::" + entry},
                                     CodeKind::ptx,
                                     compute_capability});
  std::vector<uint8_t> input(point.bytes());
  std::vector<std::byte> staging(std::max<uint64_t>(point.bytes(), 8));
  const Expected expected = produce(point, generator, staging, [&](uint64_t offset, auto bytes) {
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(input)).begin() + offset);
  });
  const std::vector<uint8_t> zeros(4096);
  const std::vector<uint8_t> unset(result_bytes(point), 0xa5);

  sim::Simulator simulator(code.code, {.step_limit = 100'000'000});
  const uint64_t in = simulator.allocate({.name = "in",
                                          .bytes = input.size(),
                                          .skew = point.offset * size_of(point.type),
                                          .contents = input});
  const uint64_t out =
      simulator.allocate({.name = "out", .bytes = unset.size(), .contents = unset});
  const uint64_t workspace =
      simulator.allocate({.name = "workspace", .bytes = zeros.size(), .contents = zeros});
  // The fold of a block has one path for the smallest size and one for the rest.
  const uint64_t threads = entry.starts_with("reduce") ? 320 : 256;
  for (int launch = 0; launch < launches; ++launch) {
    simulator.launch({code.symbols[0], entry, blocks, threads, 0, {in, point.n, out, workspace}});
  }
  const CellFormat words;
  const auto result = simulator.read_result(out, words, unset.size() / 4);
  EXPECT_EQ(simulator.read_result(workspace, words, zeros.size() / 4), zeros);
  const Trace trace = simulator.finish();
  EXPECT_EQ(trace.unsupported, "");
  EXPECT_TRUE(trace.faults.empty()) << trace.faults[0].message;
  return {decode_result(point, reinterpret_cast<const std::byte*>(result.data())), expected,
          result};
}

void expect_right(const std::string& entry, const std::string& options, uint64_t blocks = 3) {
  for (const Case& point : cases_of("kernel=tuned offset=3 sizes=0,20,7001 " + options)) {
    for (const CheckInput& input : check_inputs(point)) {
      const Answered got = simulate(entry, point, input.generator, point.n == 20 ? 1 : blocks);
      const auto& answers = got.expected.answers;
      const auto outputs = std::as_bytes(std::span(got.outputs));
      EXPECT_TRUE(answers ? answers->judge(outputs, input.rounds ? 1 : 0).fault.empty()
                          : same_value(got.result, got.expected.value))
          << describe(point) << " on " << input.name << ": " << to_text(got.result);
    }
  }
}

TEST(HeaderLibrary, FoldsEveryOperationAndType) {
  for (const OpInfo& op : EnumTable<Op>::rows) {
    // The tests of operators and shapes have the other types, two inputs, and users' operators.
    const bool applies = is_fold(op.value) && op.device.inputs == 1 && op.value != Op::user;
    for (const Type type : applies ? every<Type>() : std::vector<Type>()) {
      if (op.basic ? !info_of(type).basic : type != Type::f32) {
        continue;
      }
      const auto operation = fmt::format("{}<{}>", op.device.name, info_of(type).lesson_name);
      const auto options = fmt::format("op={} type={}", op.id, id_of(type));
      expect_right("reduce_kernel<" + operation + ", 2>", options);
      expect_right("short_reduce_kernel<" + operation + ", 4>", options + " sizes=0,20,2001", 1);
    }
  }
  expect_right("reduce_kernel<WideSum<int>, 2>", "type=i32 accumulate=wide");
}

TEST(HeaderLibrary, CountsBytes) {
  expect_right("histogram_kernel<2>", "op=histogram");
}

template <class Real>
void expect_hard_sums(const std::string& entry, const std::string& type,
                      uint64_t compute_capability = 75) {
  for (const std::vector<Real>& terms : hard_sums<Real>()) {
    const Case point =
        cases_of(fmt::format("kernel=exact offset=1 type={} sizes={}", type, terms.size())).at(0);
    const Value sum =
        simulate(entry, point, generator_of<Real>([&](uint64_t i) { return terms[i]; }), 2, 2,
                 compute_capability)
            .result;
    EXPECT_TRUE(same_value(sum, rounded_sum(terms)))
        << to_text(sum) << " for " << testing::PrintToString(terms);
  }
}

TEST(HeaderLibrary, RoundsHardSumsCorrectly) {
  expect_hard_sums<float>("exact_kernel<float, 4>", "f32");
  expect_hard_sums<float>("exact_kernel<float, 4>", "f32", 90);
  expect_hard_sums<double>("exact_kernel<double, 4>", "f64");
  expect_right("exact_kernel<f16, 4>", "type=f16");
  expect_right("exact_kernel<bf16, 4>", "type=bf16");
}

TEST(HeaderLibrary, LosesNothingWithBinsFilledPastTheirLimit) {
  const Case point = cases_of("kernel=exact sizes=5120000").at(0);  // 20,000 for each thread
  for (const uint64_t compute_capability : {75, 90}) {              // in integers, and in doubles
    const Answered got =
        simulate("exact_kernel<float, 4>", point, full_bins(point.n), 1, 1, compute_capability);
    EXPECT_EQ(got.expected.value, Value(double{full_bin_sum}));
    EXPECT_EQ(got.result, got.expected.value);
  }
}

}  // namespace
}  // namespace wf::test
