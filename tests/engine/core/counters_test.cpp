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

TEST(LimitedBy, IsTheBusiestOfTheSaturatedUnits) {
  const auto always_active = [](Counters changes) {
    changes[Metric::sm_active] = 100;
    return limit_with(changes);
  };
  EXPECT_EQ(always_active({{Metric::dram_load, 75}}), "memory-bandwidth");
  EXPECT_EQ(always_active({{Metric::dram_load, 74}}), "memory-latency");
  EXPECT_EQ(always_active({{Metric::l2_load, 75}}), "memory-bandwidth");
  EXPECT_EQ(always_active({{Metric::issue_load, 59}}), "memory-latency");
  EXPECT_EQ(always_active({{Metric::dram_load, 70}, {Metric::issue_load, 60}}), "instructions");
  EXPECT_EQ(always_active({{Metric::atomic_load, 25}}), "atomics");
  EXPECT_EQ(always_active({{Metric::dram_load, 80}, {Metric::issue_load, 73}}), "memory-bandwidth");
  EXPECT_EQ(limit_with({{Metric::atomic_load, 99}, {Metric::sm_active, 10}}), "atomics");
}

TEST(LimitedBy, LeavesOutTheTimeAroundTheKernelsUnlessThatIsMostOfIt) {
  EXPECT_EQ(limit_with({{Metric::dram_load, 45}, {Metric::sm_active, 55}}), "memory-bandwidth");
  EXPECT_EQ(limit_with({{Metric::dram_load, 45}, {Metric::sm_active, 49}}), "launch");
}

TEST(LimitedBy, FollowsTheRecordedLadder) {
  std::map<std::string, std::string> limits;
  for (const Measurement& m : open_run("recorded:h100/ladder").points) {
    if (m.point.memory == Memory::device && m.point.n == 1 << 26) {
      limits[m.point.kernel] = limit_word(m);
    } else if (m.point.memory == Memory::device && m.point.n == 1 << 10) {
      EXPECT_EQ(limit_word(m), "launch") << m.point.kernel;
    }
  }
  for (const auto& [kernel, limit] : {std::pair{"divergent-shared", "instructions"},
                                      {"strided-global", "memory-bandwidth"},
                                      {"strided-shared", "shared-memory"},
                                      {"first-add", "instructions"},
                                      {"grid-stride", "memory-latency"},
                                      {"vector-load", "memory-bandwidth"},
                                      {"thrust", "memory-bandwidth"}}) {
    EXPECT_EQ(limits[kernel], limit) << kernel;
  }
}

TEST(LimitedBy, IsAtomicsAndTheBusInRunsThatWereMeasuredToHitThem) {
  for (const auto& [limit, kernel] : {std::pair{"atomics", "atomic-each"}, {"bus", "shuffle"}}) {
    const wf::Run run =
        open_run(WARPFOLD_SOURCE_DIR "/tests/fixtures/counters/" + std::string(limit) + ".json.gz");
    int found = 0;
    for (const Measurement& m : run.points) {
      EXPECT_EQ(limit_word(m) == limit, m.point.kernel == kernel) << describe(m.point);
      found += m.point.kernel == kernel ? 1 : 0;
    }
    EXPECT_EQ(found, 2);
  }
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
