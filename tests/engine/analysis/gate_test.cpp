#include "engine/analysis/gate.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "engine/core/pooling.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/import/open.hpp"

namespace wf {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// One kernel's device times in microseconds, at rising sizes.
Run curve(const std::vector<double>& times_us, const std::string& kernel = "cub") {
  Run run;
  for (const double time : times_us) {
    run.points.push_back(
        {.point = {{.n = 1024ULL << run.points.size()}, kernel},
         .device_time = Timing(std::vector<int64_t>(20, std::llround(time * 1000)))});
  }
  return run;
}

/// The same times by the host's clock.
Run on_cpu(Run run, uint64_t contended = 0) {
  for (Measurement& m : run.points) {
    m.point.memory = Memory::host;
    m.call_time = Timing(m.device_time->samples_ns(), {}, {.contended = contended});
    m.device_time.reset();
  }
  return run;
}

/// One size, with a time from each process.
Run in_processes(const std::vector<double>& times_us) {
  Run run = curve({times_us[0]});
  for (const double time : std::span(times_us).subspan(1)) {
    run.points[0] = pooled(run.points[0], curve({time}).points[0]);
  }
  return run_from_json(run_to_json(run));
}

GateResult gate(const Run& before, const Run& after, const std::string& baseline = {}) {
  return apply_gate(compare(before, after, Clock::device, baseline), 5);
}

TEST(Gate, FailsAManualTimeThatIsAFifthSlowerAndNamesTheVersions) {
  const auto open = [](const std::string& name) {
    return open_run(WARPFOLD_SOURCE_DIR "/tests/fixtures/import/gate_" + name + ".json");
  };
  const wf::Run before = open("old");
  const wf::Run same = open("same_other_version");
  EXPECT_EQ(gate(before, open("20_percent_slower")).outcome(), GateOutcome::fail);
  EXPECT_EQ(gate(before, same).outcome(), GateOutcome::pass);
  EXPECT_THAT(compare(before, same).warnings,
              Contains(HasSubstr("the library version differs: v1.9.1 in the old run, v1.")));
}

TEST(Gate, NeighbouringSizesAddUp) {
  const wf::Run before = curve({3.8, 3.9, 4.0, 4.2, 4.6, 6, 9, 15, 26});
  EXPECT_THAT(gate(before, curve({4.41, 4.52, 4.64, 4.87, 5.34, 6, 9, 15, 26})).failures,
              ElementsAre(HasSubstr("on average")));
  EXPECT_EQ(gate(before, curve({4.12, 4.23, 4.34, 4.56, 4.99, 6, 9, 15, 26})).outcome(),
            GateOutcome::inconclusive);
  EXPECT_EQ(gate(before, curve({3.8, 3.9, 4.64, 4.2, 4.6, 6, 9, 15, 26})).outcome(),
            GateOutcome::inconclusive);
  EXPECT_EQ(gate(before, curve({3.8, 3.85, 4.1, 4.2, 4.6, 6, 9, 15, 26})).outcome(),
            GateOutcome::pass);
}

TEST(Gate, ProcessesShowHowMuchATimeDrifts) {
  const wf::Run before = in_processes({100, 101, 99, 100, 100});
  EXPECT_EQ(gate(before, in_processes({109, 108, 110, 109, 109})).outcome(), GateOutcome::fail);
  EXPECT_EQ(gate(before, in_processes({100, 102, 100, 99, 101})).outcome(), GateOutcome::pass);
  const GateResult drifting = gate(before, in_processes({109, 95, 125, 99, 118}));
  EXPECT_EQ(drifting.outcome(), GateOutcome::inconclusive);
  EXPECT_THAT(drifting.measure_again,
              ElementsAre(testing::AllOf(HasSubstr("cub"), HasSubstr("--processes 15"))));
}

TEST(Gate, TwoGroupsOfProcessesAreNoSlowdown) {
  std::vector<double> times(41, 7.6);
  std::fill_n(times.begin(), 20, 8.7);
  const wf::Run before = in_processes(times);
  times[20] = 8.7;
  EXPECT_EQ(gate(before, in_processes(times)).outcome(), GateOutcome::pass);
}

TEST(Gate, ABaselineTakesOutWhatTheMachineDid) {
  const auto beside = [](double mine, double base) {
    wf::Run run = curve({mine}, "tuned");
    run.points.push_back(curve({base}).points[0]);
    return run;
  };
  EXPECT_EQ(gate(beside(100, 200), beside(120, 240)).outcome(), GateOutcome::fail);
  EXPECT_EQ(gate(beside(100, 200), beside(120, 240), "cub").outcome(), GateOutcome::pass);
  EXPECT_EQ(gate(beside(100, 200), beside(100, 160), "cub").outcome(), GateOutcome::fail);
  EXPECT_ANY_THROW(gate(beside(100, 200), beside(100, 200), "thrust"));
}

TEST(Gate, ABusyMachineNeitherFailsNorPassesIt) {
  const wf::Run idle = on_cpu(curve({100, 200, 400, 800, 1600}));
  const wf::Run slow = curve({29800, 59600, 119200, 238400, 476800});
  EXPECT_EQ(gate(idle, on_cpu(slow)).outcome(), GateOutcome::fail);
  const GateResult busy = gate(idle, on_cpu(slow, 20));
  EXPECT_EQ(busy.outcome(), GateOutcome::inconclusive);
  EXPECT_THAT(busy.measure_again, ElementsAre(HasSubstr("busy in the new run")));
  EXPECT_EQ(gate(on_cpu(slow, 20), idle).outcome(), GateOutcome::inconclusive);
}

TEST(Gate, StudentsQuantilesAreThoseOfTheTables) {
  EXPECT_NEAR(student_quantile(0.95, 1), 12.706, 1e-3);
  EXPECT_NEAR(student_quantile(0.95, 4), 2.776, 1e-3);
  EXPECT_NEAR(student_quantile(0.99, 9), 3.250, 1e-3);
}

TEST(Pooling, AFaultInAnyProcessStands) {
  const Measurement right = curve({1}).points[0];
  Measurement wrong = right;
  wrong.status = Status::wrong;
  EXPECT_EQ(pooled(right, wrong).status, Status::wrong);
  EXPECT_EQ(pooled(wrong, right).status, Status::wrong);
  EXPECT_THAT(pooled(right, right).device_time->info().processes, ElementsAre(20, 20));
}

}  // namespace
}  // namespace wf
