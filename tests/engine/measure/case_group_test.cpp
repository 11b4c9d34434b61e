#include <gmock/gmock.h>

#include "engine/cpu/cpu_backend.hpp"
#include "engine/measure/sampler.hpp"
#include "engine/text/errors.hpp"
#include "tests/support/engine_checks.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;

// `cpu-sequential` stays itself in these tests, and `cpu-parallel` is a faulty wrapper around it.
using Fault =
    std::function<void(CpuKernel honest, std::byte* elements, uint64_t n, std::byte* result)>;
Fault fault;
CpuKernel honest_kernel = nullptr;

CpuKernel find_faulty(const Case& point) {
  honest_kernel = cpu_kernel(point);
  if (point.kernel == "cpu-sequential") {
    return honest_kernel;
  }
  return [](std::byte* elements, uint64_t n, std::byte* result) {
    fault(honest_kernel, elements, n, result);
  };
}

std::vector<Measurement> with_fault(const std::string& options, Fault how,
                                    SamplingLimits sampling = {.point_s = 1e-4}) {
  fault = std::move(how);
  Points points;
  run_job(
      {.sampling = sampling, .cases = cases_of("kernel=cpu-sequential,cpu-parallel " + options)},
      {}, [](std::span<const Case> cases) { return open_cpu_backend(cases[0], find_faulty); },
      points.sink());
  return points.list;
}

/// The faulty kernel reads from `skip` elements in, and `more` elements more than it should.
void expect_caught(Op op, Type type, int skip, int more) {
  const auto points =
      with_fault("sizes=3001 op=" + std::string(id_of(op)) + " type=" + std::string(id_of(type)),
                 [&](CpuKernel honest, std::byte* elements, uint64_t n, std::byte* result) {
                   honest(elements + skip * static_cast<int>(size_of(type)), n + more, result);
                 });
  for (const Measurement& point : points) {
    EXPECT_EQ(point.status, point.point.kernel == "cpu-parallel" ? Status::wrong : Status::ok)
        << describe(point.point) << ", skip " << skip << ", more " << more;
  }
  EXPECT_EQ(points.empty(), !is_fold(op) && type != info_of(op).default_type);
}

TEST(Check, CatchesOneDroppedOrStrayElementInEveryOperationAndType) {
  for (const Op op : built_in_ops()) {
    for (const Type type : every<Type>()) {
      expect_caught(op, type, 0, -1);
      expect_caught(op, type, 1, -1);
      expect_caught(op, type, 0, 1);
      expect_caught(op, type, -1, 1);
    }
  }
}

TEST(Check, CatchesAFloatDroppedFromTheMiddleOfASumOrProduct) {
  for (const bool sum : {true, false}) {
    const auto points =
        with_fault(sum ? "sizes=1e6" : "sizes=1e6 op=product",
                   [&](CpuKernel honest, std::byte* elements, uint64_t n, std::byte* result) {
                     float& middle = reinterpret_cast<float*>(elements)[123'456];
                     const float kept = std::exchange(middle, sum ? 0.0F : 1.0F);
                     honest(elements, n, result);
                     middle = kept;
                   });
    EXPECT_EQ(points.at(1).status, Status::wrong);
    EXPECT_TRUE(points.at(1).call_time) << "a wrong kernel is still timed";
  }
}

TEST(Check, CatchesAKernelThatGoesWrongAfterItsFirstCalls) {
  int calls = 0;
  const auto points =
      with_fault("sizes=100", [&](CpuKernel honest, std::byte* in, uint64_t n, std::byte* out) {
        honest(in, ++calls > 3 ? n - 1 : n, out);
      });
  EXPECT_THAT(points.at(1).note, HasSubstr("after the samples"));
}

TEST(Check, CatchesAKernelThatWritesNothing) {
  EXPECT_EQ(with_fault("sizes=0", [](auto...) {}).at(1).status, Status::wrong);
}

TEST(Job, AnErrorCostsItsOwnPointAlone) {
  const auto points =
      with_fault("sizes=1,2,3", [](CpuKernel honest, std::byte* in, uint64_t n, std::byte* out) {
        if (n == 1) {
          throw Skipped("no room");
        }
        if (n == 2) {
          throw std::runtime_error("broken");
        }
        honest(in, n, out);
      });
  std::vector<std::string> outcomes;
  outcomes.reserve(points.size());
  for (const Measurement& point : points) {
    outcomes.push_back(std::string(id_of(point.status)) + ' ' + point.note);
  }
  EXPECT_THAT(outcomes,
              testing::ElementsAre("ok ", "skipped no room", "ok ", "failed broken", "ok ", "ok "));
}

TEST(Job, AFaultOnTheGpuBlamesOnePointAndLeavesTheRestToAFreshEngine) {
  const auto points =
      with_fault("sizes=1,2", [](auto...) { throw DeviceFault("illegal address"); });
  ASSERT_EQ(points.size(), 2);
  EXPECT_EQ(points[0].point.kernel, "") << "its rival is not reported";
  EXPECT_EQ(points[1].status, Status::failed);
  EXPECT_EQ(points[1].note, "illegal address");
}

TEST(Job, ASlowKernelStopsClimbingAndSaysSo) {
  const auto honest = [](CpuKernel kernel, auto... arguments) { kernel(arguments...); };
  const auto points = with_fault("sizes=1Ki,2Ki", honest, {.point_s = 1e-4, .slow_call_s = 1e-12});
  EXPECT_EQ(points.at(0).status, Status::ok);
  EXPECT_EQ(points.at(2).status, Status::skipped);
  EXPECT_THAT(points.at(2).note, testing::ContainsRegex("too slow: one call took .* at 1Ki"));
}

/// A letter for each call: b for the kernel named, and a for `cpu-sequential`.
std::string order_of_calls(const std::string& kernel) {
  static std::string order;
  order.clear();
  const auto find = [](const Case& point) -> CpuKernel {
    return point.kernel == "cpu-sequential"
               ? +[](std::byte*, uint64_t, std::byte*) { order += 'a'; }
               : +[](std::byte*, uint64_t, std::byte*) { order += 'b'; };
  };
  run_case_group(
      cases_of("op=argmin sizes=1 kernel=cpu-sequential," + kernel),
      {.sampling = {.point_s = 1000}},
      [&](std::span<const Case> cases) { return open_cpu_backend(cases[0], find); }, [](size_t) {});
  return order;
}

TEST(Job, KernelsOfOneSizeTakeTurns) {
  EXPECT_THAT(order_of_calls("cpu-parallel"), testing::MatchesRegex("(ab){20,}"));
}

TEST(Job, AKernelThatFreesMuchIsSampledAfterTheOthers) {
  EXPECT_THAT(order_of_calls("thrust-index-array"), testing::MatchesRegex("(ab){3}a{20,}b{20,}ab"));
}

TEST(Cpu, GivesTheKnownAnswers) {
  Engine engine;
  for (const KnownAnswer& known : known_answers()) {
    expect_known_answer(engine, "cpu-sequential,cpu-parallel", known);
  }
}

TEST(Cpu, GivesTheKnownOutputs) {
  Engine engine;
  const Folder folder;
  for (const KnownOutputs& known : known_outputs(folder)) {
    expect_known_outputs(engine, "cpu-sequential,cpu-parallel", known);
  }
}

TEST(Cpu, IsRightInEveryOperationTypeAndShape) {
  Engine engine;
  std::string all = "kernel=cpu-sequential,cpu-parallel op=";
  all += join(built_in_ops(), ",", [](Op op) { return is_fold(op) ? id_of(op) : ""; });
  all += " type=" + join(every<Type>(), ",", id_of<Type>);
  for (const char* options : {"shape=3x70x5 axis=0,1,2", "sizes=300 segments=uniform:2,pareto:40",
                              "type=f32 shape=2x40000,300x300 axis=0,1 pattern=wide-range"}) {
    for (const Measurement& point : points_of(engine, all + ' ' + options)) {
      EXPECT_EQ(point.status, Status::ok) << describe(point.point) << ": " << point.note;
    }
  }
}

TEST(Cpu, AStalledFloatSumIsRoundingAndNoFault) {
  Engine engine;
  const Measurement point =
      points_of(engine, "kernel=cpu-sequential pattern=ones sizes=20000000").at(0);
  EXPECT_EQ(point.status, Status::ok);
  EXPECT_EQ(to_text(point.result), "16777216");
  EXPECT_EQ(to_text(point.expected), "20000000");
  EXPECT_NEAR(*point.rel_error, 0.1611392, 1e-7);
}

TEST(Cpu, ASizeBeyondMemoryIsSkippedWithTheBytes) {
  Engine engine;
  const auto points = points_of(engine, "kernel=cpu-sequential sizes=10,2^50", Task::measure);
  EXPECT_GT((*points.at(0).phases)[Phase::compute], 0);
  EXPECT_THAT(
      points.at(1).note,
      testing::MatchesRegex("needs .*4503599627501568 bytes.* of host memory, and .* is free"));
}

struct Scripted final : PreparedKernel {
  Value result() override { return {}; }
  std::optional<int64_t> device_sample() override {
    ++turn;
    return turn > gated_turns ? std::nullopt : std::optional(1000 + turn % 2 * jitter);
  }
  int64_t call_sample() override { return 5000; }
  void describe(Measurement& /*measurement*/) override {}

  int64_t jitter = 0;
  int64_t gated_turns = 1000;
  int64_t turn = 0;
};

Measurement sampled(Scripted& prepared, double point_s = 1000) {
  Sampler sampler({.point_s = point_s});
  RunQueueMeter queue;
  while (!sampler.converged()) {
    sampler.take_turn(prepared, queue);
    if (prepared.turn == 2) {
      sampler.mark_throttled();
    }
  }
  Measurement measurement;
  sampler.report(measurement);
  return measurement;
}

TEST(Sampler, StopsAtLowNoiseOrAtALimitAndKeepsThrottledSamples) {
  Scripted quiet;
  const Measurement point = sampled(quiet);
  EXPECT_EQ(point.device_time->samples_ns().size(), Sampler::usual);
  EXPECT_THAT(point.device_time->throttled(), testing::ElementsAre(1));
  EXPECT_THAT(point.note, HasSubstr("throttled in 1 of 20"));

  Scripted noisy;
  noisy.jitter = 500;
  EXPECT_EQ(sampled(noisy).device_time->samples_ns().size(), Sampler::most);
  Scripted slow;
  EXPECT_EQ(sampled(slow, 1e-12).device_time->samples_ns().size(), Sampler::least);
}

TEST(Sampler, FallsBackToCallTimesIfTheGateStopsWorking) {
  Scripted prepared;
  prepared.gated_turns = 4;
  const Measurement point = sampled(prepared);
  EXPECT_FALSE(point.device_time);
  EXPECT_EQ(point.call_time->samples_ns().size(), Sampler::usual);
}

}  // namespace
}  // namespace wf::test
