// Users' kernels in a job, on a stand-in for the GPU.
#include <cstring>
#include <numeric>

#include <gmock/gmock.h>

#include "tests/support/engine_checks.hpp"
#include "tests/support/kernel_shapes.hpp"

namespace wf::test {
namespace {

using testing::HasSubstr;

/// Sums floats on the host. As a user's kernel it reads whole blocks, as one with no length does.
class FakeBackend final : public Backend, public PreparedKernel {
 public:
  explicit FakeBackend(const Case& point) : point_(point), bytes_(InputLayout(point).total_bytes) {}

  std::span<std::byte> staging() override { return staging_; }
  void write(uint64_t offset, std::span<const std::byte> bytes) override {
    std::memcpy(&bytes_.at(offset), bytes.data(), bytes.size());
  }
  std::unique_ptr<PreparedKernel> prepare(const Case& point) override {
    auto prepared = std::make_unique<FakeBackend>(point);
    prepared->home_ = this;
    return prepared;
  }
  bool throttled() override { return false; }
  BackendReport close() override { return {}; }

  Value result() override {
    const auto* first =
        reinterpret_cast<const float*>(&home_->bytes_[InputLayout(point_).first_byte]);
    const bool whole_blocks = point_.kernel == "padded.cu" || point_.kernel == "shuffle";
    return std::accumulate(first, first + (whole_blocks ? 256 : point_.n), 0.0);
  }
  std::optional<int64_t> device_sample() override { return 1000; }
  int64_t call_sample() override { return 2000; }
  void describe(Measurement& /*measurement*/) override {}

 private:
  Case point_;
  std::vector<std::byte> bytes_;
  std::vector<std::byte> staging_ = std::vector<std::byte>(1 << 16);
  FakeBackend* home_ = nullptr;
};

struct Outcome {
  std::vector<Measurement> points;
  int launches = 0;  // that were announced
  bool launching = false;
};

Outcome pretend(const UserKernel& kernel, const std::string& options = "sizes=100") {
  const Sweep sweep = sweep_of(options);
  Outcome outcome;
  Points points;
  run_job(
      {.cases = expand({&sweep, 1}, Unsupported::keep, kernel.id), .user_kernels = {kernel}},
      {.platform = {.cub = "3.2"}, .gpus = {{}}},
      [](std::span<const Case> cases) { return std::make_unique<FakeBackend>(cases[0]); },
      [&](const Message& message) {
        const auto* working = std::get_if<message::Working>(&message);
        outcome.launching = working != nullptr && working->launching;
        outcome.launches += int{outcome.launching};
        points.sink()(message);
      });
  outcome.points = points.list;
  return outcome;
}

TEST(UserJob, AnUnsafeKernelIsLaunchedOnlyIfForced) {
  for (UserKernel kernel : {plain_kernel("i < n", "i <= n"), plain_kernel("d > 0", "d >= 0")}) {
    const Outcome held = pretend(kernel, "sizes=100 kernel=cub");
    EXPECT_EQ(held.launches, 0);
    EXPECT_EQ(held.points.at(0).status, Status::ok);
    EXPECT_EQ(held.points.at(1).status, Status::skipped);
    EXPECT_THAT(held.points[1].note,
                testing::MatchesRegex("not launched: .+ at line [0-9]+ in the simulator"));

    kernel.forced = true;
    const Outcome forced = pretend(kernel);
    EXPECT_GT(forced.launches, 20);
    EXPECT_THAT(forced.points.at(0).note, HasSubstr("in the simulator"));
  }
}

TEST(UserJob, ARaceOrNoSimulationIsLaunchedWithANote) {
  for (const auto& [kernel, note] :
       {std::pair{plain_kernel("__syncthreads();", "if (d >= 32) __syncthreads();"),
                  "race at line 8"},
        {plain_kernel("  for (", "asm(\"pmevent 1;\"); for ("), "not checked in the simulator"}}) {
    const Measurement point = pretend(kernel).points.at(0);
    EXPECT_TRUE(point.status == Status::ok && point.device_time);
    EXPECT_THAT(point.note, HasSubstr(note));
  }
  EXPECT_EQ(pretend(plain_kernel()).points.at(0).note, "");
}

TEST(UserJob, PaddingIsThereForTheKernelWithNoLengthAndNotForItsBaselines) {
  UserKernel kernel = plain_kernel("i < n ? in[i] : 0", "in[i]");
  kernel.source.erase(kernel.source.find(", int n"), 7);
  kernel.id = "padded.cu";
  const Sweep sweep = sweep_of("sizes=100 kernel=shuffle");
  std::vector<Case> cases = expand({&sweep, 1}, Unsupported::keep, kernel.id);
  std::ranges::reverse(cases);
  Points points;
  run_job(
      {.cases = cases, .user_kernels = {kernel}}, {.gpus = {{}}},
      [](std::span<const Case> group) { return std::make_unique<FakeBackend>(group[0]); },
      points.sink());
  EXPECT_EQ(points.list.at(0).status, Status::ok) << points.list[0].note;
  EXPECT_THAT(points.list.at(1).note, HasSubstr("wrong on positive whole numbers: got nan"));
}

TEST(UserJob, AKernelThatDoesNotCompileCostsItsOwnPoints) {
  const Outcome outcome = pretend(plain_kernel("s[0]", "z[0]"), "sizes=100 kernel=cub");
  EXPECT_EQ(outcome.points.at(0).status, Status::ok);
  EXPECT_EQ(outcome.points.at(1).note, "it does not compile: identifier \"z\" is undefined");
}

}  // namespace
}  // namespace wf::test
