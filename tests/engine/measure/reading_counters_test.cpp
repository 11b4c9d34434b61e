#include <gmock/gmock.h>

#include "engine/core/counters.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "tests/support/engine_checks.hpp"

namespace wf::test {
namespace {

/// The CPU, with a profiler that refuses its second kernel.
class ProfiledCpu final : public Backend {
 public:
  ProfiledCpu(const Case& point, std::string& events)
      : cpu_(open_cpu_backend(point)), events_(events) {}

  std::span<std::byte> staging() override { return cpu_->staging(); }
  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    cpu_->write(offset, bytes);
  }
  std::unique_ptr<PreparedKernel> prepare(const Case& point) override {
    return cpu_->prepare(point);
  }
  bool throttled() override {
    events_ += 's';  // it is asked after each sample
    return false;
  }
  Counters read_counters(PreparedKernel& /*kernel*/, double seconds) override {
    events_ += 'c';
    if (events_.ends_with("cc")) {
      throw NoCounters("busy; try later");
    }
    return {{Metric::instructions, seconds}};
  }
  BackendReport close() override { return cpu_->close(); }

 private:
  std::unique_ptr<Backend> cpu_;
  std::string& events_;
};

std::vector<Measurement> profiled_points(bool counters, std::string& events) {
  Points points;
  run_job(
      {.sampling = {.point_s = 1e-4},
       .cases = cases_of("kernel=cpu-sequential,cpu-parallel sizes=100"),
       .counters = counters},
      {},
      [&](std::span<const Case> cases) { return std::make_unique<ProfiledCpu>(cases[0], events); },
      points.sink());
  return points.list;
}

TEST(Counters, AreReadAfterAllSamplesAndARefusalCostsNoPoint) {
  std::string events;
  const auto points = profiled_points(true, events);
  EXPECT_THAT(events, testing::MatchesRegex("s+cc"));
  EXPECT_EQ(metric_of(points.at(0), Metric::instructions), metric_of(points.at(0), Metric::time));
  EXPECT_EQ(points.at(1).status, Status::ok);
  EXPECT_TRUE(points.at(1).call_time);
  EXPECT_EQ(why_no_counters(points.at(1)), "no counters: busy, try later");
}

TEST(Counters, AreReadOnlyWhenAskedFor) {
  std::string events;
  profiled_points(false, events);
  EXPECT_THAT(events, testing::MatchesRegex("s+"));
}

}  // namespace
}  // namespace wf::test
