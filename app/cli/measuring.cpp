#include "app/cli/measuring.hpp"

#include <algorithm>
#include <csignal>

#include <fmt/core.h>

#include "app/cli/python_options.hpp"
#include "app/cli/remote_options.hpp"
#include "app/cli/source_options.hpp"
#include "app/command/console.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/session/growing_run.hpp"
#include "engine/text/errors.hpp"
#include "engine/text/units.hpp"

namespace wf {
namespace {

StopFlag stop_requested;

bool on_gpu(const Case& point) {
  return point.memory != Memory::host;
}

/// True if the job wants a GPU and there is none.
bool lacks_gpu(const Job& job, const EngineInfo& engine) {
  require_device(job.device, engine);
  if (!engine.gpus.empty() || std::ranges::none_of(job.cases, on_gpu)) {
    return false;
  }
  say(engine.no_gpu + (std::ranges::all_of(job.cases, on_gpu)
                           ? "; 'warpfold list --presets' names recorded runs that need none"
                           : "; only the CPU kernels will run"));
  return true;
}

bool has_fault(const Run& run) {
  return std::ranges::any_of(run.points, [](const Measurement& point) {
    return point.status == Status::wrong || point.status == Status::failed;
  });
}

uint64_t parse_processes(std::string_view text) {
  constexpr uint64_t most = 1000;
  const uint64_t count = parse_count(text);
  if (count == 0 || count > most) {
    throw InputError(fmt::format("choose from 1 to {}", most));
  }
  return count;
}

/// A race is a warning on a curve, but it is what a check looks for.
Soundness least_fault(Task task) {
  return task == Task::check ? Soundness::faulty : Soundness::wrong;
}

}  // namespace

const StopFlag& stop_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A hang-up that nohup has set aside stays so.
    if (std::signal(signal, [](int) { stop_requested = true; }) == SIG_IGN && signal == SIGHUP) {
      std::signal(signal, SIG_IGN);
    }
  }
  return stop_requested;
}

Option device_option() {
  return {"device", "N", "the GPU, as 'warpfold devices' numbers it (default 0)"};
}

void require_device(uint64_t device, const EngineInfo& engine) {
  if (!engine.gpus.empty() && !engine.gpu(device)) {
    throw InputError(fmt::format("--device: there is no GPU {}; choose from 0 to {}", device,
                                 engine.gpus.size() - 1));
  }
}

bool try_to_save(const Run& run, const std::string& path) {
  try {
    save_run(run, path);
    return true;
  } catch (const InputError& error) {
    say(std::string(error.what()) + "; the points are on standard output");
    return false;
  }
}

std::optional<EngineInfo> greet_engine(const Arguments& arguments) {
  stop_on_signals();
  return client_for(arguments, say)->connect(stop_requested);
}

Measured measure(Plan plan, bool needs_gpu, const Arguments& arguments) {
  const std::vector<Arguments> sources = for_each_source(arguments);
  const std::vector<UserKernel> kernels = read_user_kernels(sources);
  plan.user = kernels.empty() ? std::nullopt : std::optional(kernels.front());
  arguments.read("device", plan.device, parse_count);
  plan.python = read_python_functions(arguments);
  Job job = job_for(plan);  // so that bad settings are told before an engine starts
  arguments.read("launch-limit", job.launch_limit_s, parse_seconds);
  arguments.read("processes", job.processes, parse_processes);
  stop_on_signals();
  StatusLine status;
  const auto tell = [&](const std::string& message) {
    status.clear();
    say(message);
  };
  const auto client = client_for(arguments, tell);
  const auto engine = client->connect(stop_requested);
  if (engine && engine->gpus.empty() && !arguments.has("memory") &&
      std::ranges::any_of(job.cases, is_python_kernel, &Case::kernel)) {
    plan.cpu_for_gpu = true;
    job.cases = job_for(plan).cases;
  }
  Measured measured;
  for (size_t i = 0; i < kernels.size() && !stop_requested; ++i) {
    plan.user = kernels[i];
    std::ranges::move(validate(*client, plan, sources[i], stop_requested),
                      std::back_inserter(measured.inspected));
  }
  Soundness soundness = Soundness::sound;
  if (!measured.inspected.empty()) {
    Job filled_in = job_for(measured.inspected);
    job.cases = std::move(filled_in.cases);
    job.user_kernels = std::move(filled_in.user_kernels);
    plan = measured.inspected.front().plan;
    soundness = std::ranges::max(measured.inspected, {}, [](const InspectedPlan& each) {
                  return rank_of(each.soundness);
                }).soundness;
  }
  measured.run = begin_run(engine.value_or(EngineInfo()), plan);
  measured.run.user_kernels = job.user_kernels;
  const bool no_gpu = engine && lacks_gpu(job, *engine);

  GrowingRun growing(std::move(measured.run), arguments["o"]);
  bool complete = false;
  const JobListener listener{
      .point = [&](Measurement point) { growing.add(std::move(point)); },
      .progress = [&](const Progress& progress) { status.show(describe(progress)); },
      .notice = tell};
  try {
    complete = client->run(job, listener, stop_requested);
  } catch (const EngineError& error) {
    tell(error.what());
  }
  Run& run = measured.run = growing.finish();
  run.complete = complete;

  if (!run.complete && stop_requested) {
    tell(fmt::format("stopped after {} of {} points", run.points.size(), job.cases.size()));
    measured.exit = Exit::interrupted;
  } else if (!run.complete || has_fault(run) ||
             rank_of(soundness) >= rank_of(least_fault(job.task))) {
    measured.exit = Exit::fault;
  } else if (no_gpu && (needs_gpu || soundness == Soundness::unchecked)) {
    measured.exit = Exit::needs_gpu;
  }
  return measured;
}

}  // namespace wf
