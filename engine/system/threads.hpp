#pragma once

#include <algorithm>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace wf {

/// Calls `work` on this thread, and on more of them up to one for each core and `most` in all.
/// Waits for them all, and throws what one of them threw.
inline void run_on_cores(size_t most, const std::function<void()>& work) {
  const size_t threads = std::min<size_t>(std::thread::hardware_concurrency(), most);
  std::vector<std::future<void>> others;
  while (others.size() + 1 < threads) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  std::ranges::for_each(others, &std::future<void>::get);
}

}  // namespace wf
