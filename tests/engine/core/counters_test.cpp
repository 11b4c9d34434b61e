#include "tests/support/counters.hpp"

#include <gmock/gmock.h>

#include "engine/formats/run_file.hpp"
#include "engine/import/open.hpp"
#include "tests/support/scratch.hpp"

namespace wf::test {
namespace {

std::string_view limit_with(const Counters& changes) {
  return limit_word(counted_point("shuffle", 1 << 26, 1e-3, changes));
}

TEST(LimitedBy, IsTheBusiestUnitFromSixtyPercent) {
  EXPECT_EQ(limit_with({{Metric::dram_load, 60}}), "memory-bandwidth");
  EXPECT_EQ(limit_with({{Metric::dram_load, 59}}), "memory-latency");
  EXPECT_EQ(limit_with({{Metric::l2_load, 70}}), "memory-bandwidth");
  EXPECT_EQ(limit_with({{Metric::dram_load, 65}, {Metric::issue_load, 73}}), "instructions");
  EXPECT_EQ(limit_with({{Metric::atomic_load, 99}, {Metric::sm_active, 10}}), "atomics");
}

TEST(LimitedBy, TellsSharedMemoryFromTheRestOfL1) {
  EXPECT_EQ(limit_with({{Metric::l1_load, 76}, {Metric::shared_load, 38}}), "shared-memory");
  EXPECT_EQ(limit_with({{Metric::l1_load, 76}, {Metric::shared_load, 37}}), "memory-bandwidth");
}

TEST(LimitedBy, IsTheLaunchWhileTheSmsAreMostlyIdle) {
  EXPECT_EQ(limit_with({{Metric::sm_active, 49}}), "launch");
  EXPECT_EQ(limit_with({{Metric::sm_active, 50}}), "memory-latency");
}

TEST(LimitedBy, IsOtherwiseTheLargestKindOfStall) {
  EXPECT_EQ(limit_with({{Metric::barrier, 31}}), "barriers");
  EXPECT_EQ(limit_with({{Metric::short_scoreboard, 20}, {Metric::mio_throttle, 20}}),
            "shared-memory");
  EXPECT_EQ(limit_with({{Metric::math_pipe_throttle, 40}}), "instructions");
  EXPECT_EQ(limit_with({{Metric::atomic_load, 25}}), "atomics");
}

TEST(LimitedBy, IsTheBusWhereHostMemoryTakesTheTime) {
  // 27% of the peak.
  Measurement m = counted_point("shuffle", 1 << 26, 1e-3, {{Metric::barrier, 50}});
  m.point.memory = Memory::pageable;
  m.phases.emplace()[Phase::compute] = 5e-4;
  (*m.phases)[Phase::transfer] = 4e-4;
  EXPECT_EQ(limit_word(m), "barriers");
  (*m.phases)[Phase::transfer] = 6e-4;
  EXPECT_EQ(limit_word(m), "bus");

  m.point.memory = Memory::mapped;
  (*m.phases)[Phase::transfer] = 0;
  EXPECT_EQ(limit_word(m), "barriers");
  m.counters[Metric::long_scoreboard] = 70;
  EXPECT_EQ(limit_word(m), "bus");
  m.counters[Metric::sm_active] = 5;
  EXPECT_EQ(limit_word(m), "launch");
  m.peak_gb_s = 300;
  EXPECT_EQ(limit_word(m), "bus");

  m.counters.erase(Metric::dram_load);
  EXPECT_EQ(limit_word(m), "memory-bandwidth") << "an integrated GPU";
}

TEST(LimitedBy, IsAbsentForAWrongResultOrWithTooFewCounters) {
  Measurement m = counted_point("shuffle", 1 << 26, 1e-3);
  m.status = Status::wrong;
  EXPECT_FALSE(limited_by(m));
  m.status = Status::ok;
  m.counters = {{Metric::sm_active, 90}};
  EXPECT_FALSE(limited_by(m));
  m.counters = {{Metric::barrier, 90}};
  EXPECT_FALSE(limited_by(m));
}

TEST(Counters, SurviveJsonAndCsv) {
  const Folder folder;
  const wf::Run run = counted_ladder();
  ASSERT_EQ(run.points[0].counters.size(), counter_metrics().size());
  for (const char* name : {"r.json", "r.csv"}) {
    save_run(run, folder / name);
    const wf::Run again = open_run(folder / name);
    ASSERT_EQ(again.points.size(), run.points.size());
    for (size_t i = 0; i < run.points.size(); ++i) {
      EXPECT_EQ(limited_by(again.points[i]), limited_by(run.points[i])) << name;
      EXPECT_EQ(again.points[i].counters.size(), run.points[i].counters.size()) << name;
      for (const auto& [metric, value] : run.points[i].counters) {
        EXPECT_NEAR(counter_of(again.points[i], metric), value, 1e-6 * value) << id_of(metric);
      }
    }
  }
  const auto row = parse_csv(folder.read("r.csv")).at(5);
  EXPECT_EQ(row.at("limited_by"), "shared-memory");
  EXPECT_EQ(row.at("l1_load_percent"), "76");
}

TEST(Counters, ANegativeOneIsRefusedByName) {
  const Folder folder;
  const wf::Run run{.points = {counted_point("cub", 8, 1e-6, {{Metric::l2_load, -1}})}};
  for (const char* name : {"r.json", "r.csv"}) {
    save_run(run, folder / name);
    EXPECT_THAT(error_of([&] { open_run(folder / name); }), testing::HasSubstr("l2_load_percent"));
  }
}

}  // namespace
}  // namespace wf::test
