#include "engine/simulator/trace_case.hpp"

#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "engine/core/accumulator.hpp"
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
  const double bound = info_of(point.op).error_bound;
  if (bound == 0 || result == nullptr || !(outcome.sum_of_sizes < (single ? 0x1p127 : 0x1p1023))) {
    return true;  // a partial result may overflow or underflow, so there is no bound
  }
  const long double unit = std::ldexp(1.0L, 1 - (digits != 0 ? digits : single ? 24 : 53));
  return std::abs(*result - *outcome.expected.unrounded) <=
         bound * static_cast<long double>(point.n) * unit * outcome.sum_of_sizes;
}

/// A float sum or product may differ from the exact one by its rounding. Whether that is all is
/// then decided on an input that every order reduces to the same bits.
void judge(const Job& job, const JobOutcome& outcome, int digits, Trace& trace) {
  trace.correct = same_value(outcome.result, outcome.expected.value);
  if (trace.result.empty() || !outcome.expected.unrounded || trace.correct ||
      !within_rounding(job.point, outcome, digits)) {
    return;
  }
  const CheckInput check = check_inputs(job.point, digits).front();
  const JobOutcome checked = sim::run_job(job, check.generator, false);
  trace.correct = same_value(checked.result, checked.expected.value);
  trace.notes.push_back(
      trace.correct
          ? fmt::format("The result differs from the exact one by rounding: it is exact on {}.",
                        check.name)
          : fmt::format("The result is wrong on {}: got {}, expected {}.", check.name,
                        to_text(checked.result), to_text(checked.expected.value)));
}

Trace labelled(Trace trace, const Case& point, std::string_view source_name,
               std::string_view source) {
  trace.kernel = point.kernel;
  trace.op = id_of(point.op);
  trace.type = id_of(point.type);
  trace.n = point.n;
  trace.source_name = source_name;
  trace.source = source;
  return trace;
}

Trace simulate(const std::function<Job(CodeKind)>& make_job, int digits,
               const TraceOptions& options) {
  const Job job = make_job(CodeKind::ptx);
  const Generator input = timed_input(job.point);
  JobOutcome outcome = sim::run_job(job, input, options.steps && !options.debug_ptx);
  Trace trace = std::move(outcome.trace);
  trace.result = to_text(outcome.result);
  trace.expected = to_text(outcome.expected.value);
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
  if (options.steps && point.n > max_recorded_elements) {
    throw InputError(fmt::format("{} elements are too many to record step by step; the limit is {}",
                                 point.n, max_recorded_elements));
  }
}

Trace trace_launchable(const Launchable& launchable, const Case& point,
                       const TraceOptions& options) {
  const auto make_job = [&](CodeKind kind) {
    CompileRequest request = launchable.request;
    request.kind = kind;
    return sim::make_job(launchable, point, compile(request),
                         simulated_resident_threads / point.block);
  };
  return labelled(simulate(make_job, launchable.digits, options), point,
                  launchable.request.file_name, launchable.request.source);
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
  Trace trace = trace_launchable(lesson_launchable(kernel, point), point, options);
  trace.source_name = kernel.source_path();
  return trace;
}

}  // namespace wf
