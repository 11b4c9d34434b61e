// The header library's calls for an axis and for segments, as a user's program makes them.
#include <cstring>
#include <memory>

#include <warpfold/reduce.cuh>

#include "tests/support/fold_shapes.hpp"

namespace wf::test {
namespace {

void must(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

template <class T>
class OnDevice {
 public:
  explicit OnDevice(const std::vector<T>& values, size_t skew = 0)
      : size_(values.size()), skew_(skew) {
    void* memory = nullptr;
    must(cudaMalloc(&memory, (size_ + skew) * sizeof(T)));
    memory_.reset(memory);
    must(cudaMemcpy(get(), values.data(), size_ * sizeof(T), cudaMemcpyDefault));
  }

  T* get() const { return static_cast<T*>(memory_.get()) + skew_; }
  /// The values, which it then spoils.
  std::vector<T> take() const {
    std::vector<T> values(size_);
    must(cudaMemcpy(values.data(), get(), size_ * sizeof(T), cudaMemcpyDefault));
    must(cudaMemset(get(), 0xa5, size_ * sizeof(T)));
    return values;
  }

 private:
  size_t size_;
  size_t skew_;
  std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

class LibraryCalls : public testing::Test {
 protected:
  void SetUp() override {
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
      GTEST_SKIP() << "there is no GPU";
    }
    workspace = std::make_unique<OnDevice<char>>(std::vector<char>(warpfold::workspace_bytes()));
  }

  void TearDown() override {
    EXPECT_TRUE(!workspace || workspace->take() == std::vector<char>(warpfold::workspace_bytes()));
  }

  template <class Op, unsigned Inputs, class T>
  cudaError_t queue(const FoldShape& shape, const T* in, const T* second, const int64_t* offsets,
                    warpfold::ResultOf<Op>* out) {
    using namespace warpfold;
    const auto& [outer, reduced, inner, ends] = shape;
    void* scratch = workspace->get();
    if constexpr (Inputs == 2) {
      return ends.empty()
                 ? reduce_axis_pairs<Op>(in, second, outer, reduced, inner, out, scratch, stream)
                 : reduce_segments_pairs<Op>(in, second, reduced, offsets, outer, out, scratch,
                                             stream);
    } else {
      return ends.empty() ? reduce_axis<Op>(in, outer, reduced, inner, out, scratch, stream)
                          : reduce_segments<Op>(in, reduced, offsets, outer, out, scratch, stream);
    }
  }

  /// Calls once directly, and then replays a graph of the call, which must give the same bits.
  template <class Op, unsigned Inputs, class T>
  auto fold(const FoldShape& shape, const std::vector<T>& first, const std::vector<T>& other,
            unsigned skew) {
    using Result = warpfold::ResultOf<Op>;
    const OnDevice<T> in(first, skew);
    const OnDevice<T> second(other);
    const OnDevice<int64_t> offsets(shape.offsets);
    const OnDevice<Result> out{std::vector<Result>(shape.outputs())};
    const auto call = [&] {
      return queue<Op, Inputs>(shape, in.get(), second.get(), offsets.get(), out.get());
    };
    must(call());
    std::vector<Result> direct = out.take();

    // The strictest mode, in which an allocation or a wait would be an error.
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    must(call());
    must(cudaStreamEndCapture(stream, &graph));
    must(cudaGraphInstantiate(&replay, graph, 0));
    const auto same = [](Result a, Result b) {
      return warpfold::detail::bit_cast<uint64_t>(number_of(a)) ==
             warpfold::detail::bit_cast<uint64_t>(number_of(b));
    };
    for (int round = 0; round < 2; ++round) {
      must(cudaGraphLaunch(replay, stream));
      EXPECT_TRUE(std::ranges::equal(out.take(), direct, same));
    }
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    return direct;
  }

  template <class Op, unsigned Inputs = 1>
  void expect_right(uint64_t scale, double tolerance = 0) {
    for (const unsigned turn : {0, 1}) {
      expect_like_host<Op, Inputs>(
          [&](const auto&... arguments) { return fold<Op, Inputs>(arguments...); },
          fold_shapes(scale + turn), turn, tolerance);
    }
  }

  std::unique_ptr<OnDevice<char>> workspace;
  cudaStream_t stream = cudaStreamPerThread;
};

/// The small scale is quick enough for compute-sanitizer.
class LibraryShapesOnGpu : public LibraryCalls, public testing::WithParamInterface<uint64_t> {};
INSTANTIATE_TEST_SUITE_P(Scale, LibraryShapesOnGpu, testing::Values(1, 70),
                         testing::PrintToStringParamName());

TEST_P(LibraryShapesOnGpu, TakeAUsersStructAndTwoInputs) {
  expect_right<Fingerprint<uint16_t, uint32_t, 3>, 2>(GetParam());
}

TEST_P(LibraryShapesOnGpu, FindTheFirstOfEqualElements) {
  expect_right<warpfold::ArgMin<float>>(GetParam());
}

TEST_P(LibraryShapesOnGpu, RoundVariancesTheSameEveryTime) {
  expect_right<warpfold::Variance<float>>(GetParam(), 1e-6);
}

TEST_F(LibraryCalls, CountPastThirtyTwoBits) {
  constexpr size_t n = (size_t{1} << 32) + 6;
  void* memory = nullptr;
  if (cudaMalloc(&memory, n * sizeof(float)) != cudaSuccess) {
    cudaGetLastError();
    GTEST_SKIP() << "this test needs 16 GiB on the GPU";
  }
  const std::unique_ptr<void, cudaError_t (*)(void*)> owner(memory, cudaFree);
  auto* in = static_cast<float*>(memory);
  const float least = -1;
  must(cudaMemset(in, 0, n * sizeof(float)));
  must(cudaMemcpy(in + n - 1, &least, sizeof least, cudaMemcpyDefault));
  const OnDevice<int64_t> offsets({0, 1, n});
  const OnDevice<warpfold::Indexed<float>> out{std::vector<warpfold::Indexed<float>>(2)};
  const auto last_index = [&](const FoldShape& shape) {
    must(queue<warpfold::ArgMin<float>, 1>(shape, in, in, offsets.get(), out.get()));
    return out.take()[1].index;
  };
  EXPECT_EQ(last_index({2, n / 2, 1}), n / 2 - 1);
  EXPECT_EQ(last_index({1, n / 2, 2}), n / 2 - 1);
  EXPECT_EQ(last_index(segments_at(n, {0, 1, n})), n - 2);
}

TEST_F(LibraryCalls, RefuseMissingPointersAndImpossibleShapes) {
  using Op = warpfold::Variance<float>;
  const OnDevice<float> array(std::vector<float>(6));
  float* some = array.get();
  EXPECT_EQ((queue<Op, 1>({2, 3, 1}, some, some, nullptr, nullptr)), cudaErrorInvalidValue);
  EXPECT_EQ((queue<Op, 1>(segments_at(6, {0, 6}), some, some, nullptr, some)),
            cudaErrorInvalidValue);
  EXPECT_EQ((queue<Op, 1>({uint64_t{1} << 32, 2, uint64_t{1} << 32}, some, some, nullptr, some)),
            cudaErrorInvalidValue);
}

}  // namespace
}  // namespace wf::test
