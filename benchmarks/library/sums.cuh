// Sums along an axis and over segments, checked. The elements are small whole numbers, so that the
// sums are exact in any order, and one atomic addition for each element gives the right answers.
#pragma once

#include <cmath>
#include <random>

#include <warpfold/reduce.cuh>

#include "benchmarks/library/timing.cuh"

namespace wf::benchmark {

constexpr size_t elements = size_t{1} << 26;

/// With offsets, `outer` segments of `reduced` elements in all.
struct Shape {
  size_t outer;
  size_t reduced;
  size_t inner;
  const int64_t* offsets = nullptr;

  __host__ __device__ size_t inputs() const {
    return offsets != nullptr ? reduced : outer * reduced * inner;
  }
  __host__ __device__ size_t outputs() const { return outer * inner; }
  double bytes() const {
    return 4.0 * (inputs() + outputs()) + (offsets != nullptr ? 8.0 * outer : 0);
  }

  __device__ size_t output_of(size_t i) const {
    if (offsets == nullptr) {
      return i / inner / reduced * inner + i % inner;
    }
    size_t s = 0;
    for (size_t step = size_t{1} << 30; step > 0; step /= 2) {
      s += s + step < outer && offsets[s + step] <= static_cast<int64_t>(i) ? step : 0;
    }
    return s;
  }
};

template <class T>
__global__ void add_each(const T* in, Shape shape, int* sums) {
  if (const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < shape.inputs()) {
    atomicAdd(sums + shape.output_of(i), static_cast<int>(in[i]));
  }
}

template <class T>
__global__ void count_wrong(const T* out, const int* sums, size_t n, int* wrong) {
  if (const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x; i < n && out[i] != sums[i]) {
    atomicAdd(wrong, 1);
  }
}

/// From -127 to 127, which bf16 holds too.
inline std::vector<float> whole_numbers() {
  std::vector<float> values(elements);
  uint64_t state = 1;
  for (float& value : values) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    value = static_cast<float>((state >> 32) * 255 >> 32) - 127;
  }
  return values;
}

/// Lengths from 0 to twice the mean, or Pareto's with a shape of 1.5, until the elements run out.
inline std::vector<int64_t> random_offsets(double mean, bool pareto) {
  std::mt19937_64 random(1);
  std::vector<int64_t> offsets{0};
  for (double end = 0; end < elements;) {
    const double chance = static_cast<double>((random() >> 11) + 1) * 0x1p-53;
    end += pareto ? mean / 3 / std::cbrt(chance * chance) : 2 * mean * chance;
    offsets.push_back(static_cast<int64_t>(std::min<double>(end, elements)));
  }
  return offsets;
}

struct Sums {
  Work work(Shape shape) const {
    using Op = warpfold::Sum<float>;
    return [this, shape] {
      return shape.offsets != nullptr
                 ? warpfold::reduce_segments<Op>(in.get(), shape.reduced, shape.offsets,
                                                 shape.outer, out.get(), workspace.get(),
                                                 timer.stream)
                 : warpfold::reduce_axis<Op>(in.get(), shape.outer, shape.reduced, shape.inner,
                                             out.get(), workspace.get(), timer.stream);
    };
  }

  /// Throws unless each of the works writes the right sums to `out`.
  void verify(Shape shape, const std::vector<Work>& works) const {
    check(cudaMemset(expected.get(), 0, shape.outputs() * sizeof(int)));
    add_each<<<elements / 256, 256>>>(in.get(), shape, expected.get());
    for (const Work& each : works) {
      check(cudaMemset(out.get(), 0xff, shape.outputs() * sizeof(float)));
      check(each());
      count_wrong<<<shape.outputs() / 256 + 1, 256>>>(out.get(), expected.get(), shape.outputs(),
                                                      wrong.get());
      if (wrong.front() != 0) {
        throw std::runtime_error("a sum is wrong");
      }
    }
  }

  Timer timer;
  std::vector<float> values = whole_numbers();
  DeviceArray<float> in{values};
  DeviceArray<float> out{elements};
  DeviceArray<int> expected{elements};
  DeviceArray<int> wrong{1};
  DeviceArray<std::byte> workspace{warpfold::workspace_bytes()};
};

}  // namespace wf::benchmark
