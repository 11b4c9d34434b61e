#include "engine/measure/run_queue.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace wf {

RunQueueMeter::RunQueueMeter() {
  constexpr size_t most_threads = 256;  // leaves descriptors for all else
  std::error_code ignored;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    Descriptor file(open((task.path() / "schedstat").c_str(), O_RDONLY | O_CLOEXEC));
    if (file && threads_.size() < most_threads) {
      threads_.push_back({std::move(file)});
    }
  }
}

int64_t RunQueueMeter::lap_ns() {
  int64_t longest = 0;
  for (Thread& thread : threads_) {
    // The line has the time on a CPU, the time in the queue, and the number of turns.
    std::array<char, 80> line{};
    if (pread(thread.statistics.get(), line.data(), line.size() - 1, 0) > 0) {
      char* rest = nullptr;
      std::strtoll(line.data(), &rest, 10);
      const int64_t waited = std::strtoll(rest, nullptr, 10);
      longest = std::max(longest, waited - thread.waited_ns);
      thread.waited_ns = waited;
    }
  }
  return longest;
}

}  // namespace wf
