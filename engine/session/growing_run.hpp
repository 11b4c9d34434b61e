#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "engine/core/run.hpp"

namespace wf {

/// Collects a run's points, and keeps them in a file as they come, so that a job that is killed
/// loses only its last moment. The file is always whole, and marked incomplete.
class GrowingRun {
 public:
  /// With no path, or that of a pipe, nothing is written.
  GrowingRun(Run run, const std::string& path);
  GrowingRun(const GrowingRun&) = delete;
  GrowingRun& operator=(const GrowingRun&) = delete;
  ~GrowingRun() { stop_writing(); }

  /// A second point of the same case adds its samples to the first.
  void add(Measurement point);

  /// Nothing is written after this. The last save, and telling of its failure, is the caller's.
  Run finish();

 private:
  void keep_writing(const std::string& path);
  void stop_writing();

  std::mutex mutex_;
  std::condition_variable wake_;
  Run run_;
  std::map<Case, size_t> places_;
  bool unsaved_ = false;
  bool ending_ = false;
  std::thread writer_;
};

}  // namespace wf
