#include "engine/simulator/trace_case.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "engine/compiler/user_operator.hpp"
#include "engine/core/accumulator.hpp"
#include "engine/core/shape.hpp"
#include "engine/reference/answers.hpp"
#include "engine/reference/check_inputs.hpp"
#include "engine/reference/generator.hpp"
#include "engine/simulator/plan_runner.hpp"
#include "engine/text/errors.hpp"

namespace wf {
namespace {

using sim::Job;
using sim::JobOutcome;

/// The worst-case rounding error of a sum in any order.
bool within_rounding(const Case& point, const JobOutcome& outcome, int digits) {
  const auto* result = std::get_if<double>(&outcome.result);
  const bool single = accumulator_of(point) == Scalar::f32;
  if (info_of(point.op).reference != Formula::sum || result == nullptr ||
      !(outcome.sum_of_sizes < (single ? 0x1p127 : 0x1p1023))) {
    return true;  // a partial result may overflow or underflow, so there is no bound
  }
  const long double unit = std::ldexp(1.0L, 1 - (digits != 0 ? digits : single ? 24 : 53));
  return std::abs(*result - *outcome.expected.unrounded) <=
         static_cast<long double>(point.n) * unit * outcome.sum_of_sizes;
}

Job job_of(const Launchable& launchable, const Case& point, CodeKind kind) {
  CompileRequest request = launchable.request;
  request.kind = kind;
  return sim::make_job(launchable, point, compile(request),
                       simulated_resident_threads / point.block);
}

/// A user's operator gets its right answer from the reference kernel.
JobOutcome run_with_answer(const Job& job, const Generator& input, bool record_steps) {
  JobOutcome outcome = sim::run_job(job, input, record_steps);
  if (job.point.user_operator) {
    const Job plain = job_of(reference_launchable(job.point), job.point, CodeKind::ptx);
    if (const JobOutcome right = sim::run_job(plain, input, false); right.result != Value()) {
      outcome.expected = expected_of_outputs(job.point, right.outputs);
    }
  }
  return outcome;
}

/// A float result may differ from the exact one by its rounding. Whether that is all is then
/// decided on an input on which a lost element shows.
void judge(const Job& job, const JobOutcome& outcome, int digits, Trace& trace) {
  const std::string fault = sim::fault_of(outcome, 0);
  trace.correct = fault.empty() && !trace.result.empty();
  if (trace.result.empty() || trace.correct) {
    return;
  }
  if (outcome.expected.answers) {
    const std::string beyond = sim::fault_of(outcome, bounds_on_any_input(job.point, digits));
    if (!beyond.empty()) {
      trace.notes.push_back(fmt::format("The kernel {}.", beyond));
      return;
    }
  } else if (!outcome.expected.unrounded || !within_rounding(job.point, outcome, digits)) {
    return;
  }
  const CheckInput check = check_inputs(job.point, digits).front();
  const std::string wrong =
      sim::fault_of(run_with_answer(job, check.generator, false), check.rounds ? 1 : 0);
  trace.correct = wrong.empty();
  trace.notes.push_back(
      trace.correct
          ? fmt::format("The result differs from the exact one by rounding: it is {} on {}.",
                        check.rounds ? "within its error bound" : "exact", check.name)
          : fmt::format("The result is wrong on {}: {}.", check.name, wrong));
}

Trace labelled(Trace trace, const Case& point, std::string_view source_name,
               std::string_view source) {
  trace.kernel = point.kernel;
  trace.op = id_of(point.op);
  trace.type = id_of(point.type);
  trace.n = point.n;
  trace.shape = format_shape(point.shape);
  trace.axis = point.axis;
  trace.segments = point.segments;
  trace.outputs = point.outputs();
  trace.source_name = source_name;
  trace.source = source;
  return trace;
}

Trace simulate(const std::function<Job(CodeKind)>& make_job, int digits,
               const TraceOptions& options) {
  const Job job = make_job(CodeKind::ptx);
  const Generator input = timed_input(job.point);
  JobOutcome outcome = run_with_answer(job, input, options.steps && !options.debug_ptx);
  Trace trace = std::move(outcome.trace);
  trace.result = to_text(outcome.result);
  trace.expected = to_text(outcome.expected.value);
  if (is_fold(job.point.op) && !trace.result.empty()) {
    trace.results = list_outputs(job.point, outcome.outputs, max_listed_results);
  }
  if (!outcome.expected.remark.empty()) {
    trace.notes.push_back(fmt::format("Note: {}.", outcome.expected.remark));
  }
  judge(job, outcome, digits, trace);
  if (options.steps && options.debug_ptx) {
    Trace debug = sim::run_job(make_job(CodeKind::debug_ptx), input, true).trace;
    if (debug.unsupported.empty() && debug.launches.size() <= trace.launches.size()) {
      trace.recording = std::move(debug.recording);
      trace.recording->debug_ptx = true;
    } else {
      trace.recording = sim::run_job(job, input, true).trace.recording;
      trace.notes.emplace_back(
          "The steps are those of the optimised PTX: with -G the simulation stops earlier.");
    }
  }
  return trace;
}

/// A grid-stride loop gets as many blocks as can be resident, and the simulator holds fewer.
std::string note_on_grid(const Launchable& launchable, const Case& point) {
  constexpr uint64_t h100_resident_threads = 132 * 2048;
  const auto grid_with = [&](uint64_t threads) {
    const LaunchPlan plan = launchable.plan(point.n, threads / point.block);
    const auto main =
        std::ranges::find(plan.launches, launchable.request.entries.front(), &Launch::entry);
    return main != plan.launches.end() ? main->grid : 0;
  };
  const uint64_t simulated = grid_with(simulated_resident_threads);
  const uint64_t real = grid_with(h100_resident_threads);
  return simulated == real
             ? ""
             : fmt::format(
                   "The simulated grid has {} blocks. A GPU launches as many as can be "
                   "resident, which on an H100 is up to {} here, so its counts differ.",
                   simulated, real);
}

std::string why_not_simulated(const KernelInfo& kernel) {
  if (kernel.provider == Provider::cpu) {
    return "it runs on the CPU";
  }
  return kernel.provider != Provider::lesson ? "it is a library call" : "";
}

}  // namespace

void require_traceable_size(const Case& point, const TraceOptions& options) {
  if (point.n > max_traced_elements) {
    throw InputError(fmt::format("{} elements are too many to simulate; the limit is {}", point.n,
                                 max_traced_elements));
  }
  if (const uint64_t most = options.steps ? max_recorded_elements : max_traced_outputs;
      point.outputs() > most) {
    throw InputError(fmt::format("{} outputs are too many to {}; the limit is {}", point.outputs(),
                                 options.steps ? "record step by step" : "simulate", most));
  }
  if (options.steps && point.n > max_recorded_elements) {
    throw InputError(fmt::format("{} elements are too many to record step by step; the limit is {}",
                                 point.n, max_recorded_elements));
  }
}

Trace trace_launchable(const Launchable& launchable, const Case& point,
                       const TraceOptions& options) {
  const auto make_job = [&](CodeKind kind) { return job_of(launchable, point, kind); };
  Trace trace = simulate(make_job, launchable.digits, options);
  if (std::string note = note_on_grid(launchable, point); !note.empty()) {
    trace.notes.push_back(std::move(note));
  }
  return labelled(std::move(trace), point, launchable.request.file_name, launchable.request.source);
}

Trace trace_case(const Case& point, const TraceOptions& options) {
  require_traceable_size(point, options);
  const KernelInfo& kernel = kernel_named(point.kernel);
  if (std::string reason = why_not_simulated(kernel); !reason.empty()) {
    return labelled({.unsupported = std::move(reason)}, point, "", "");
  }
  if (const std::string reason = why_unsupported(kernel, point); !reason.empty()) {
    throw InputError(reason);
  }
  const Case sized = with_operator_sizes(point);
  Trace trace = trace_launchable(lesson_launchable(kernel, sized), sized, options);
  trace.source_name = kernel.source_path();
  return trace;
}

}  // namespace wf
