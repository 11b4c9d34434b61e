#pragma once

#include <memory>

#include "engine/measure/run_job.hpp"
#include "engine/trace/inspection.hpp"

namespace wf {

class Gpu;

/// Looks at the machine; quick, and takes no memory on any GPU.
EngineInfo probe_engine();

/// This machine's CPU and GPUs, ready for jobs.
class Engine {
 public:
  /// One that Python has loaded is given its way back into Python. Any other passes each job that
  /// has Python kernels to such an engine.
  explicit Engine(PythonCallback python = nullptr);
  ~Engine();

  const EngineInfo& info() const { return info_; }

  Inspection inspect(const InspectRequest& request) const;

  /// See run_job.
  bool run(const Job& asked, const Send& send);

 private:
  /// With the architecture of that GPU, unless it has been given one or there is no GPU.
  UserKernel for_device(UserKernel kernel, uint64_t device) const;

  EngineInfo info_;
  PythonCallback python_;
  std::unique_ptr<Gpu> gpu_;  // opened for the first case that needs it
};

}  // namespace wf
