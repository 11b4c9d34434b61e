#pragma once

#include <cstdint>
#include <vector>

#include "engine/system/files.hpp"

namespace wf {

/// How long this process's threads have waited for a CPU while they were ready to run, by Linux's
/// scheduler statistics. It sees the threads that exist when it is made.
class RunQueueMeter {
 public:
  RunQueueMeter();

  /// The longest wait of any thread since the last call; 0 on a system that does not say.
  int64_t lap_ns();

 private:
  struct Thread {
    Descriptor statistics;
    int64_t waited_ns = 0;
  };

  std::vector<Thread> threads_;
};

}  // namespace wf
