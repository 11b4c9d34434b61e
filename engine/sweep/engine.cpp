#include "engine/sweep/engine.hpp"

#include "engine/gpu/gpu.hpp"
#include "engine/gpu/gpu_rig.hpp"
#include "engine/gpu/probe.hpp"
#include "engine/host/cpu_rig.hpp"
#include "engine/host/system.hpp"
#include "engine/model/resources.hpp"
#include "engine/sweep/own_rig.hpp"

namespace wf {

EngineInfo probe_engine() {
  EngineInfo info = probe_cuda();
  info.platform.program = program_version();
  info.platform.cpu = cpu_name();
  info.platform.cpu_threads = cpu_threads();
  return info;
}

Engine::Engine() : info_(probe_engine()) {}

Engine::~Engine() = default;

bool Engine::run(const Job& job, const Send& send) {
  const auto open_rig = [&](std::span<const Case> cases) {
    if (cases.front().memory == Memory::host) {
      return open_cpu_rig(cases.front());
    }
    if (!gpu_ || gpu_->device() != job.device) {
      gpu_.reset();
      gpu_ = std::make_unique<Gpu>(job.device, info_.cards.at(job.device));
    }
    return open_gpu_rig(*gpu_, cases, [&](const Case& point) {
      const auto own = inspection_for(point, job);
      return own ? own->launchable : catalogue_launchable(point);
    });
  };
  return run_job(job, info_, open_rig, send);
}

}  // namespace wf
