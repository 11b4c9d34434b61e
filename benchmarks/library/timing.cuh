// Device times as docs/method.md describes them: behind a gate, between events, and medians.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>
#include <vector>

#include <cuda_runtime.h>

#include "kernels/timer/timer_kernels.hpp"

namespace wf::benchmark {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t n) {
    check(cudaMalloc(&data_, n * sizeof(T)));
    check(cudaMemset(data_, 0, n * sizeof(T)));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    check(cudaMemcpy(data_, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T* get() const { return data_; }
  T front() const {
    T value;
    check(cudaMemcpy(&value, data_, sizeof value, cudaMemcpyDeviceToHost));
    return value;
  }

 private:
  T* data_ = nullptr;
};

/// Queues its work on the timer's stream.
using Work = std::function<cudaError_t()>;

enum class Cache { cold, hot };

template <class = void>
__global__ void empty_kernel() {}

class Timer {
 public:
  Timer() {
    check(cudaStreamCreate(&stream));
    check(cudaEventCreate(&start_));
    check(cudaEventCreate(&stop_));
    check(cudaMallocHost(&flags_, sizeof *flags_));
  }
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() {
    cudaFreeHost(flags_);
    cudaEventDestroy(stop_);
    cudaEventDestroy(start_);
    cudaStreamDestroy(stream);
  }

  double sample_us(const Work& work, Cache cache) {
    check(cache == Cache::hot ? work() : evict());
    flags_->open = 0;
    flags_->timed_out = 0;
    check(launch_gate(flags_, 200'000'000, stream));
    check(cudaEventRecord(start_, stream));
    check(work());
    check(cudaEventRecord(stop_, stream));
    flags_->open = 1;
    check(cudaStreamSynchronize(stream));
    float milliseconds = 0;
    check(flags_->timed_out == 0 ? cudaEventElapsedTime(&milliseconds, start_, stop_)
                                 : cudaErrorTimeout);
    return 1000.0 * milliseconds;
  }

  /// The median of each, as they take turns.
  std::vector<double> medians_us(const std::vector<Work>& works, Cache cache = Cache::cold) {
    std::vector<std::vector<double>> times(works.size());
    check(evict());  // so that a hot L2 holds only what these works leave there
    for (const Work& work : works) {
      check(work());  // loading a kernel would wait for the gate
    }
    for (size_t turn = 0; turn < samples * works.size(); ++turn) {
      times[turn % works.size()].push_back(sample_us(works[turn % works.size()], cache));
    }
    std::vector<double> medians(times.size());
    std::ranges::transform(times, medians.begin(), median_of);
    return medians;
  }

  double median_us(const Work& work, Cache cache = Cache::cold) {
    return medians_us({work}, cache)[0];
  }

  cudaError_t launch_empty(unsigned kernels) const {
    for (unsigned k = 0; k < kernels; ++k) {
      empty_kernel<<<1, 1, 0, stream>>>();
    }
    return cudaGetLastError();
  }

  /// With a cold L2, the time of two launches depends on their phase: the number of earlier
  /// launches modulo 4. Work of two launches that is timed alone stays in one phase, so this tries
  /// all four.
  std::array<double, 4> phases_us(const Work& work, Cache cache) {
    std::array<double, 4> medians{};
    check(evict());
    check(work());
    for (double& each : medians) {
      check(launch_empty(1));
      std::vector<double> times(samples + 1);  // a multiple of 4, which keeps the phase
      std::ranges::generate(times, [&] { return sample_us(work, cache); });
      each = median_of(times);
    }
    return medians;
  }

  cudaDeviceProp gpu = properties();
  cudaStream_t stream = nullptr;

 private:
  static constexpr size_t samples = 51;

  static double median_of(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

  cudaError_t evict() const {
    return launch_read(zeros_.get(), zero_bytes_, 8 * gpu.multiProcessorCount, stream);
  }

  static cudaDeviceProp properties() {
    cudaDeviceProp found;
    check(cudaGetDeviceProperties(&found, 0));
    return found;
  }

  size_t zero_bytes_ = 4 * static_cast<size_t>(gpu.l2CacheSize);
  DeviceArray<std::byte> zeros_{zero_bytes_};
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
  GateFlags* flags_ = nullptr;
};

}  // namespace wf::benchmark
