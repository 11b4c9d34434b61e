#include "engine/session/plan.hpp"

#include "engine/formats/npy.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

Memory memory_for(const Case& point, const Plan& plan) {
  if (kernel_or_user(point.kernel).support.runs_on != RunsOn::either) {
    return point.memory;
  }
  const UserKernel* user = find_user_kernel(plan.python, point.kernel);
  const ArrayLibrary library = user != nullptr ? array_library_of(*user) : ArrayLibrary::torch;
  const bool moves =
      library == ArrayLibrary::torch && plan.cpu_for_gpu && point.memory == Memory::device;
  return moves || library == ArrayLibrary::numpy ? Memory::host : point.memory;
}

/// Adds the users' functions, and moves Python's cases to the memory that they can read.
void place_python_cases(Job& job, const Plan& plan, Unsupported unsupported) {
  for (const UserKernel& function : plan.python) {
    job.user_kernels.push_back(function);
    std::ranges::move(expand(plan.sweeps, unsupported, function.id), std::back_inserter(job.cases));
  }
  std::vector<Case> cases = std::move(job.cases);
  std::ranges::for_each(cases, [&](Case& point) { point.memory = memory_for(point, plan); });
  job.cases = in_measuring_order(std::move(cases));
}

}  // namespace

std::string why_unusable(const KernelInfo& kernel, const Sweep& sweep,
                         const std::optional<EngineInfo>& engine) {
  if (std::string reason = engine ? why_unavailable(kernel, *engine) : ""; !reason.empty()) {
    return reason;
  }
  std::string reason;
  for (const Op op : sweep.ops) {
    for (const Type type :
         sweep.types.empty() ? std::vector{info_of(op).default_type} : sweep.types) {
      // Settings that suit every kernel, so that only the operation, type and shape are judged.
      Case probe{first_input(sweep, op, type), {}, 256, 4096};
      probe.memory = kernel.on_gpu() ? Memory::pageable : Memory::host;
      reason = why_unsupported(kernel, probe);
      if (reason.empty()) {
        return {};
      }
    }
  }
  return reason;
}

std::vector<Sweep> runnable_sweeps(const Plan& plan, const std::optional<EngineInfo>& engine) {
  std::vector<Sweep> sweeps;
  bool any_ticked = false;
  for (Sweep sweep : plan.sweeps) {
    resolve_input_file(sweep);
    any_ticked = any_ticked || !sweep.kernels.empty();
    std::erase_if(sweep.kernels, [&](const std::string& id) {
      const KernelInfo* kernel = find_kernel(id);
      return kernel == nullptr || !why_unusable(*kernel, sweep, engine).empty();
    });
    if (!sweep.kernels.empty() || plan.user || !plan.python.empty()) {
      sweeps.push_back(std::move(sweep));
    }
  }
  if (sweeps.empty() && any_ticked && engine && engine->gpus.empty()) {
    throw InputError("the ticked kernels need a GPU; tick a CPU kernel to measure here");
  }
  if (sweeps.empty()) {
    throw InputError("tick a kernel that can run with these settings");
  }
  return sweeps;
}

Job job_for(const Plan& plan) {
  const bool checks = plan.task == Task::check;
  const Unsupported unsupported = checks ? Unsupported::leave_out : Unsupported::keep;
  Job job{.task = plan.task,
          .device = plan.device,
          .sampling = plan.sampling,
          .counters = plan.counters};
  if (plan.user || plan.python.empty()) {
    job.cases = expand(plan.sweeps, unsupported, plan.user ? plan.user->id : "");
  }
  if (plan.user) {
    job.user_kernels = {*plan.user};
  }
  if (!plan.python.empty() || plan.cpu_for_gpu) {
    place_python_cases(job, plan, unsupported);
  }
  if (job.cases.empty() && checks) {
    throw InputError("none of these kernels supports these settings; see 'warpfold list'");
  }
  return job;
}

Run begin_run(const EngineInfo& engine, const Plan& plan) {
  Run run = begin_run(engine, plan.device, plan.sweeps, plan.sampling);
  run.preset = plan.preset;
  if (plan.user) {
    run.user_kernels = {*plan.user};
  }
  std::ranges::copy(plan.python, std::back_inserter(run.user_kernels));
  return run;
}

}  // namespace wf
