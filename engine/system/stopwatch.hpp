#pragma once

#include <chrono>
#include <cstdint>

namespace wf {

/// The wall clock since its making.
class Stopwatch {
 public:
  /// At least 1, so that a rate can always be worked out.
  int64_t nanoseconds() const {
    const int64_t count =
        std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
    return count > 0 ? count : 1;
  }
  double seconds() const { return static_cast<double>(nanoseconds()) / 1e9; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

template <class Work>
double seconds_of(Work work) {
  const Stopwatch watch;
  work();
  return watch.seconds();
}

}  // namespace wf
