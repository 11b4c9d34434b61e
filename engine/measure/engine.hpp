#pragma once

#include <memory>

#include "engine/measure/run_job.hpp"

namespace wf {

class Gpu;

/// Looks at the machine; quick, and takes no memory on any GPU.
EngineInfo probe_engine();

/// This machine's CPU and GPUs, ready for jobs.
class Engine {
 public:
  Engine();
  ~Engine();

  const EngineInfo& info() const { return info_; }

  /// See run_job.
  bool run(const Job& job, const Send& send);

 private:
  EngineInfo info_;
  std::unique_ptr<Gpu> gpu_;  // opened for the first case that needs it
};

}  // namespace wf
