// What the header library promises beyond right answers.
#include "kernels/library/library.hpp"

#include <set>

#include "engine/gpu/libraries.hpp"
#include "engine/reference/generator.hpp"
#include "engine/reference/reference.hpp"
#include "tests/gpu/gpu_test.hpp"

namespace wf::test {
namespace {

/// One kernel with an input, a stream and a workspace of its own.
class Caller {
 public:
  explicit Caller(const std::string& options)
      : point_(cases_of(options).at(0)), kernel_(library_kernel(library_choice(point_))) {
    std::vector<std::byte> staging(1 << 20);
    produce(point_, timed_input(point_), staging, [&](uint64_t offset, auto bytes) {
      stream.copy(input_.get() + offset, bytes.data(), bytes.size());
      stream.wait("the copy");
    });
    check(kernel_.run(call), "sizing");
    workspace_ = allocate_device(call.scratch_bytes);
    stream.fill(workspace_.get(), std::byte{0}, call.scratch_bytes);
    call = {.input = input_.get(),
            .n = point_.n,
            .result = result_.get(),
            .scratch = workspace_.get(),
            .scratch_bytes = call.scratch_bytes,
            .stream = stream.get()};
  }

  cudaError_t queue() { return kernel_.run(call); }

  /// The result's first bits, which it then spoils.
  uint32_t take() {
    uint32_t bits = 0;
    stream.copy(&bits, result_.get(), sizeof bits);
    stream.fill(result_.get(), junk, sizeof bits);
    stream.wait("the kernel");
    return bits;
  }

  bool workspace_is_clean() const {
    std::vector<std::byte> bytes(call.scratch_bytes, junk);
    stream.copy(bytes.data(), workspace_.get(), bytes.size());
    stream.wait("the copy");
    return bytes == std::vector<std::byte>(bytes.size());
  }

  Stream stream;
  LibraryCall call;

 private:
  Case point_;
  LibraryKernel kernel_;
  DeviceBytes input_ = allocate_device(point_.bytes());
  DeviceBytes result_ = allocate_device(2048);
  DeviceBytes workspace_;
};

constexpr std::array jobs = {"kernel=tuned pattern=wide-range sizes=2^24+1",
                             "kernel=tuned op=argmin sizes=1e6",
                             "kernel=tuned op=histogram sizes=2^24", "kernel=exact sizes=2^22",
                             "kernel=exact type=f64 sizes=2^20"};

TEST_F(OnGpu, ManyStreamsAtOnceGiveTheSameBitsEveryTime) {
  std::vector<Caller> callers;
  callers.reserve(4 * jobs.size());
  while (callers.size() < callers.capacity()) {
    callers.emplace_back(jobs.at(callers.size() % jobs.size()));
  }
  std::vector<std::set<uint32_t>> seen(jobs.size());
  for (int round = 0; round < 50; ++round) {
    for (Caller& caller : callers) {
      ASSERT_EQ(caller.queue(), cudaSuccess);
      ASSERT_EQ(caller.queue(), cudaSuccess);
    }
    for (size_t i = 0; i < callers.size(); ++i) {
      seen[i % jobs.size()].insert(callers[i].take());
    }
  }
  EXPECT_THAT(seen, testing::Each(testing::SizeIs(1)));
  EXPECT_TRUE(std::ranges::all_of(callers, &Caller::workspace_is_clean));
}

TEST_F(OnGpu, CallsCanBeCapturedAndReplayed) {
  for (const char* job : jobs) {
    Caller caller(job);
    ASSERT_EQ(caller.queue(), cudaSuccess);
    const uint32_t direct = caller.take();

    // The strictest mode, in which an allocation or a wait would be an error.
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    check(cudaStreamBeginCapture(caller.stream.get(), cudaStreamCaptureModeGlobal), "capture");
    EXPECT_EQ(caller.queue(), cudaSuccess);
    check(cudaStreamEndCapture(caller.stream.get(), &graph), "capture");
    check(cudaGraphInstantiate(&replay, graph, 0), "instantiating");
    for (int round = 0; round < 3; ++round) {
      check(cudaGraphLaunch(replay, caller.stream.get()), "replay");
      EXPECT_EQ(caller.take(), direct) << job;
    }
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
  }
}

TEST_F(OnGpu, BadPointersAreRefusedAndNothingIsLaunched) {
  Caller caller("kernel=tuned sizes=100");
  caller.call.input = static_cast<char*>(caller.call.input) + 1;
  EXPECT_EQ(caller.queue(), cudaErrorInvalidValue);
  caller.call.input = nullptr;
  EXPECT_EQ(caller.queue(), cudaErrorInvalidValue);
  caller.call.n = 0;
  EXPECT_EQ(caller.queue(), cudaSuccess);
  EXPECT_EQ(caller.take(), 0);
}

class ExactOnGpu : public OnGpu {
 protected:
  /// Side by side, and far apart in different blocks.
  template <class Real>
  static void expect_hard_sums(const std::string& type) {
    for (const std::vector<Real>& terms : hard_sums<Real>()) {
      for (const uint64_t gap : {1, 4099}) {
        const Value sum = answers(
            "kernel=exact offset=1 type=" + type + " sizes=" + std::to_string(terms.size() * gap),
            generator_of<Real>([&](uint64_t i) { return i % gap == 0 ? terms[i / gap] : 0; }))[0];
        EXPECT_TRUE(same_value(sum, rounded_sum(terms)))
            << to_text(sum) << " for " << testing::PrintToString(terms);
      }
    }
  }
};

TEST_F(ExactOnGpu, RoundsHardSumsCorrectly) {
  expect_hard_sums<float>("f32");
  expect_hard_sums<double>("f64");
}

TEST_F(ExactOnGpu, LosesNothingWithBinsFilledPastTheirLimit) {
  const uint64_t n = gpu().multiprocessors * 4 * 256 * 20'000;
  SKIP_UNLESS_FREE(5 * n)
  EXPECT_EQ(answers("kernel=exact sizes=" + std::to_string(n), full_bins(n))[0],
            Value(double{full_bin_sum}));
}

}  // namespace
}  // namespace wf::test
