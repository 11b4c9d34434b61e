#include "engine/measure/engine.hpp"

#include "engine/backend/host_info.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "engine/gpu/gpu.hpp"
#include "engine/gpu/gpu_backend.hpp"
#include "engine/measure/user_backend.hpp"
#include "engine/python/python_engine.hpp"
#include "engine/system/resources.hpp"

namespace wf {

EngineInfo probe_engine() {
  EngineInfo info = probe_cuda();
  info.platform.program = program_version();
  info.platform.cpu = cpu_name();
  info.platform.cpu_threads = cpu_threads();
  return info;
}

Engine::Engine(PythonCallback python) : info_(probe_engine()), python_(python) {}

Engine::~Engine() = default;

UserKernel Engine::for_device(UserKernel kernel, uint64_t device) const {
  if (const auto gpu = info_.gpu(device); gpu && kernel.architecture == 0) {
    kernel.architecture = gpu->compute_capability;
  }
  return kernel;
}

Inspection Engine::inspect(const InspectRequest& request) const {
  if (!request.next.empty()) {
    std::vector<InspectRequest> all = request.next;
    all.push_back({request.kernel, request.requested, request.device});
    for (InspectRequest& each : all) {
      each.kernel = for_device(std::move(each.kernel), each.device);
    }
    user::inspect_ahead(all);
  }
  if (is_python(request.kernel.id)) {
    return {.summary = "the simulator runs CUDA, not Python"};
  }
  return user::inspect(for_device(request.kernel, request.device), request.requested)->inspection;
}

bool Engine::run(const Job& asked, const Send& send) {
  Interpreter interpreter{python_};
  if (python_ == nullptr && needs_python(asked, info_)) {
    gpu_.reset();
    interpreter.why_not = run_in_python(asked, send);
    if (interpreter.why_not.empty()) {
      return true;
    }
  }
  Job job = asked;
  for (UserKernel& kernel : job.user_kernels) {
    // Whatever it was checked for before, what counts now is the GPU that is to run it.
    kernel.architecture = info_.gpu(job.device) ? 0 : kernel.architecture;
    kernel = for_device(std::move(kernel), job.device);
  }
  const auto open_backend = [&](std::span<const Case> cases) {
    if (cases.front().memory == Memory::host) {
      return open_cpu_backend(cases.front());
    }
    if (!gpu_ || gpu_->device() != job.device) {
      gpu_.reset();
      gpu_ = std::make_unique<Gpu>(
          job.device, info_.gpus.at(job.device),
          python_ != nullptr ? StreamKind::legacy_default : StreamKind::non_blocking);
    }
    return open_gpu_backend(*gpu_, cases, [&](const Case& point) {
      const auto user = inspection_for(point, job);
      return user ? user->launchable_for(point) : catalogue_launchable(point);
    });
  };
  return run_job(job, info_, open_backend, send, interpreter);
}

}  // namespace wf
