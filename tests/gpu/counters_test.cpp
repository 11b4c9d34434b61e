#include "tests/support/counters.hpp"

#include "engine/import/open.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace wf::test {
namespace {

std::vector<Measurement> points_with_counters(const std::string& options) {
  const Folder folder;
  folder.write("bottleneck.cu", bottleneck_source());
  const auto printed = folder.run(program_on_gpu() + "run --counters -o r.json " + options);
  EXPECT_EQ(printed.status, 0) << printed.err;
  return open_run(folder / "r.json").points;
}

class WithCounters : public OnGpu {
 protected:
  void SetUp() override {
    OnGpu::SetUp();
    if (IsSkipped()) {
      return;
    }
    static const Measurement trial = points_with_counters("--kernel shuffle --sizes 1").at(0);
    if (trial.note.find(no_counter_rights) != std::string::npos) {
      GTEST_SKIP() << why_no_counters(trial);
    }
  }
};

TEST_F(WithCounters, EachKernelHitsTheLimitThatItIsBuiltFor) {
  for (const auto& [limit, options] : bottlenecks()) {
    if (limit != LimitedBy::bus || !gpu().integrated) {
      const Measurement m = points_with_counters(options).at(0);
      EXPECT_EQ(limit_word(m), id_of(limit)) << options << ": " << m.note;
    }
  }
}

TEST_F(WithCounters, EveryKindOfKernelReadsItsColdInputOnceAndStaysRight) {
  for (const Measurement& m :
       points_with_counters("--kernel first-add,shuffle,tuned,cub,thrust --sizes 2^26")) {
    ASSERT_EQ(m.status, Status::ok) << m.point.kernel << ": " << m.note;
    EXPECT_EQ(m.counters.size(), counter_metrics().size() - (gpu().integrated ? 2 : 0)) << m.note;
    if (const auto bytes = metric_of(m, Metric::dram_bytes)) {
      EXPECT_NEAR(*bytes / 0x1p28, 1, 0.1) << m.point.kernel;
    }
  }
}

}  // namespace
}  // namespace wf::test
