// What this process has used, for those that hold themselves to a limit.
#pragma once

#include <cstdint>
#include <ctime>
#include <fstream>

#include <unistd.h>

namespace wf {

/// Of all its threads.
inline double processor_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

inline uint64_t resident_bytes() {
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace wf
